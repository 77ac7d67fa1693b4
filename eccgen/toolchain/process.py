"""Runners that hand a batch of calls to another process: this machine, or qemu-arm."""

import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from eccgen.oracle.calls import Call, Outcome, Reach
from eccgen.support.errors import InputError, writing
from eccgen.support.processes import undisturbed
from eccgen.target.target import Target
from eccgen.toolchain.build import HARNESS, Build, Memory, link
from eccgen.toolchain.frame import Frame, lay_out, read_back

_LINUX = Memory(0x1_0000, 0x2000_0000, 1 << 20)
_CALLS, _RESULTS = "calls.bin", "results.bin"


@dataclass(frozen=True)
class ProcessRunner:
    target: Target
    place: str
    command: tuple[str, ...]
    folder: Path
    patience: float = 60  # seconds without a result, after which a call is taken to hang

    @property
    def reach(self) -> Reach:
        """For a program of this machine. Its ELF class gives the width of size_t; any other format has 64 bits."""
        with open(self.command[0], "rb") as program:
            magic = program.read(5)
        is_windows = magic.startswith(b"MZ")
        return Reach(size_bits=32 if magic == b"\x7fELF\x01" else 64, is_native=True, survives_fence=not is_windows)

    def run(self, calls: Sequence[Call], *, keep_stack: bool = False) -> list[Outcome]:
        frames = [lay_out(self.target, call, keep_stack=keep_stack) for call in calls]
        (self.folder / _CALLS).write_bytes(b"".join(frame.data for frame in frames))
        (self.folder / _RESULTS).write_bytes(b"")
        trouble = self._serve()
        if trouble:
            self._require_room(max((len(frame.data) for frame in frames), default=0))
        outcomes = read_results(frames, (self.folder / _RESULTS).read_bytes())
        if len(outcomes) < len(frames):
            outcomes.append(Outcome(None, (trouble or "ended the program",)))
        elif trouble and outcomes:
            outcomes[-1] = replace(outcomes[-1], faults=(*outcomes[-1].faults, f"was the last call, then {trouble}"))
        return outcomes

    def _require_room(self, size: int) -> None:
        """A program that has no room for its results must not be taken for a library that crashes."""
        with writing(self.folder / _RESULTS), tempfile.TemporaryFile(dir=self.folder) as probe:
            probe.write(bytes(size))

    def _serve(self) -> str | None:
        """Run the program to its end, and say what went wrong."""
        with ExitStack() as stack:
            with undisturbed():
                process = stack.enter_context(self._start())
                stack.callback(process.kill)
            output = self._wait(process)
        if output is None:
            return f"did not return within {self.patience:g} s"
        if process.returncode == 0:
            return None
        code = process.returncode
        cause = (signal.strsignal(-code) or f"signal {-code}") if code < 0 else f"exit status {code}"
        return "\n".join([f"crashed: {cause}", *output.decode(errors="replace").strip().splitlines()[:10]])

    def _start(self) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen(
                self.command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        except OSError as error:
            raise InputError(f"what the compiler built does not run on this machine: {error.strerror}") from None

    def _wait(self, process: "subprocess.Popen[bytes]") -> bytes | None:
        """The program's output, or None once its results stop growing."""
        seen = 0
        while True:
            try:
                return process.communicate(timeout=self.patience)[0]
            except subprocess.TimeoutExpired:
                size = (self.folder / _RESULTS).stat().st_size
                if size == seen:
                    return None
                seen = size


def read_results(frames: Sequence[Frame], results: bytes) -> list[Outcome]:
    outcomes, at = [], 0
    for frame in frames:
        frame_end = at + len(frame.data)
        stack_end = frame_end + 4 + int.from_bytes(results[frame_end : frame_end + 4], "little")
        if stack_end > len(results):
            break
        outcome = read_back(frame, results[at:frame_end])
        outcomes.append(replace(outcome, stack=results[frame_end + 4 : stack_end] or None))
        at = stack_end
    return outcomes


def on_host(build: Build, platform: str = "host.c") -> ProcessRunner:
    return ProcessRunner(build.target, "on this machine", (str(link(build, HARNESS / platform)),), build.folder)


def under_qemu_user(build: Build) -> ProcessRunner:
    if shutil.which("qemu-arm") is None:
        raise InputError("qemu-arm is not on PATH: install the package qemu-user")
    # The oldest Armv7-A core: it has no divide instruction.
    command = ("qemu-arm", "-cpu", "cortex-a8", str(link(build, HARNESS / "linux.c", _LINUX)))
    return ProcessRunner(build.target, "under qemu-arm, as a Cortex-A8", command, build.folder)
