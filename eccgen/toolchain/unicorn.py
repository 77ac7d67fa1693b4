"""Unicorn as an engine, for the cores that it knows."""

import _thread
import ctypes
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from eccgen.target.cpus import Cpu
from eccgen.toolchain.architectures import AARCH64, ARM, architecture_of
from eccgen.toolchain.compilers import Toolchain
from eccgen.toolchain.decoder import TRAPS, decode, mode_of
from eccgen.toolchain.engine import FPU_ALLOWED, Crash, Unrunnable
from eccgen.toolchain.program import Program

# It has no M0+, which runs the M0's instructions, and no M23, whose instructions the M33 includes.
_MODELS = {"cortex-m0plus": "cortex-m0", "cortex-m23": "cortex-m33", "armv7-a": "cortex-a8"}
_ARMV8_1_M = ("cortex-m55", "cortex-m85")
_NEWER_ARM = ("-march=armv8.1-m", "-mcpu=cortex-m52", "-mcpu=cortex_m52")
_NEWER_RISCV = ("zb", "zcb", "zcm", "zicond")
_THUMB_STATE = 1 << 24  # of xPSR


def lacks(toolchain: Toolchain, image: Program) -> bool:
    """Whether the image may have instructions that came after Unicorn's. It would take some of them for older ones."""
    words = (*toolchain.command, *toolchain.flags)
    is_newer_arm = toolchain.core is not None and toolchain.core.name in _ARMV8_1_M
    is_newer_arm |= any(word.startswith(_NEWER_ARM) for word in words)
    return is_newer_arm or any(name.startswith(_NEWER_RISCV) for name in image.extensions)


@contextmanager
def watchdog(seconds: float, stop: Callable[[], None]) -> Iterator[None]:
    """Calls `stop` if the block takes too long.

    Unicorn's own time limit polls, and takes a core to do it. `threading.Timer` waits for its thread to start,
    which on a busy machine takes as long as a short call.
    """
    running = _thread.allocate_lock()

    def wait() -> None:
        if not running.acquire(timeout=seconds):
            stop()

    with running:
        _thread.start_new_thread(wait, ())
        yield


class Unicorn:
    def __init__(self, core: Cpu, image: Program) -> None:
        import unicorn

        architecture = architecture_of(core)
        assert architecture is not None
        self._library: Any = unicorn
        self._core, self._image, self._architecture = core, image, architecture
        self._register_id = cache(architecture.register_id)
        self.uc, machine = self._start()
        self.place = f"in Unicorn {self._library.__version__}, as {machine}"
        self._at_reset = self.uc.context_save()

    def _start(self) -> tuple[Any, str]:
        """With the FPU on, as start-up code or an operating system would leave it."""
        unicorn, register_id = self._library, self._register_id
        if self._architecture is ARM:
            model = _MODELS.get(self._core.name, self._core.name)
            uc = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
            uc.ctl_set_cpu_model(ARM.constant("UC_CPU_{}_{}", model))
            if not self._core.is_cortex_m:
                # The core starts as non-secure, where CPACR reads as zero until NSACR allows CP10 and CP11.
                uc.cpr_write(15, is_64=False, el=1, crn=1, crm=1, opc1=0, opc2=2, value=0b11 << 10)
                uc.reg_write(register_id("c1_c0_2"), FPU_ALLOWED)
                uc.reg_write(register_id("fpexc"), 1 << 30)
            return uc, f"a {model.title()}"
        if self._architecture is AARCH64:
            uc = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
            uc.ctl_set_cpu_model(AARCH64.constant("UC_CPU_{}_{}", "a72"))
            uc.reg_write(register_id("cpacr_el1"), 0b11 << 20)
            return uc, "a Cortex-A72"
        bits = self._architecture.bits
        uc = unicorn.Uc(unicorn.UC_ARCH_RISCV, getattr(unicorn, f"UC_MODE_RISCV{bits}"))
        uc.reg_write(register_id("mstatus"), 1 << 13)  # FS
        return uc, f"an RV{bits} core"

    def map(self, start: int, size: int, *, is_writable: bool, is_code: bool) -> None:
        unicorn = self._library
        self.uc.mem_map(
            start, size, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE * is_writable | unicorn.UC_PROT_EXEC * is_code
        )

    def read(self, address: int, size: int) -> bytes:
        return bytes(self.uc.mem_read(address, size))

    def write(self, address: int, data: bytes) -> None:
        self.uc.mem_write(address, data)

    def get(self, register: str) -> int:
        return int(self.uc.reg_read(self._register_id(register)))

    def set(self, register: str, value: int) -> None:
        self.uc.reg_write(self._register_id(register), value)

    def reset(self, registers: Mapping[str, int]) -> None:
        self.uc.context_restore(self._at_reset)  # a crash may have left it inside an IT block
        for name, value in registers.items():
            self.set(name, value)

    def run(self, entry: int, end: int, patience: float) -> None:
        trouble: Exception | None
        try:
            with watchdog(patience, self.uc.emu_stop):
                self.uc.emu_start(entry, end)
            trouble = None if self.get("pc") == end else Crash(f"did not return within {patience:g} s")
        except self._library.UcError as error:
            is_stray = error.errno == self._library.UC_ERR_READ_UNMAPPED
            where = self._image.describe(self.get("pc"))
            trouble = self._unknown(error.errno) or Crash(f"crashed near {where}: {error}", is_stray_read=is_stray)
        if trouble:
            raise trouble

    def _unknown(self, error: int) -> Unrunnable | None:
        """The assembler took any instruction in a function for one of the core's. A trap is meant to stop it."""
        unicorn, is_arm = self._library, self._architecture is ARM
        if error != (unicorn.UC_ERR_INSN_INVALID if is_arm else unicorn.UC_ERR_EXCEPTION):
            return None
        if self._core.is_cortex_m and not self.get("xpsr") & _THUMB_STATE:  # a jump to an even address
            return None
        pc = self.get("pc") - 4 * (self._architecture.family == "riscv")  # it steps on, whatever the size
        routine = self._image.routine_at(pc)
        if routine is None or not any(0 <= pc - start < len(code) for start, code in self._image.code(routine)):
            return None
        code = self._image.read(pc, 4)
        found = next(decode(mode_of(self._core, is_thumb=routine.is_thumb), code, pc), None)
        if pc >= routine.body_end or (found and found.name in TRAPS) or not any(code[:2]):
            return None
        what = f"{found.name} {found.operands}".strip() if found else code.hex()
        return Unrunnable(f"Unicorn does not know `{what}`, at {self._image.describe(pc)}")

    def watch(self, address: int, visit: Callable[[], None]) -> None:
        self.uc.hook_add(self._library.UC_HOOK_CODE, lambda *_: visit(), begin=address, end=address)

    @contextmanager
    def calling(self, hook: Any, state: ctypes.Structure) -> Iterator[None]:
        """Unicorn's Python class takes only Python hooks, so this goes to the C library beneath it."""
        from unicorn.unicorn_py3.unicorn import uclib

        handle, everywhere = ctypes.c_size_t(), (ctypes.c_uint64(1), ctypes.c_uint64(0))
        kind = self._library.UC_HOOK_BLOCK
        if uclib.uc_hook_add(self.uc._uch, ctypes.byref(handle), kind, hook, ctypes.byref(state), *everywhere):
            raise RuntimeError("Unicorn refused a hook")
        self.uc.ctl_flush_tb()  # hooks are compiled into the translated code
        try:
            yield
        finally:
            uclib.uc_hook_del(self.uc._uch, handle)
            self.uc.ctl_flush_tb()
