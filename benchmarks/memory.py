"""The most memory that `eccgen generate` takes, for the largest curves on each kind of processor. For Linux.

Run it from the repository as `python -m benchmarks.memory [WORD...]`. Words choose the rows that contain them all.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from eccgen.plan.presets import PRESETS
from tests.toy_curves import curve_of_size

PROCESSORS = (
    *("avr", "cortex-m0", "cortex-m3", "generic", "x86-64"),
    *(f"{cpu} --asm" for cpu in ("cortex-m0", "cortex-m3", "cortex-m4", "riscv32", "x86-64-adx")),
)
LARGEST = "1024-bit.toml"
ADDRESS_SPACE_KIB = 3 << 20  # so that a failure cannot exhaust the machine


def rows() -> Iterator[tuple[str, int]]:
    """Options, and the megabytes that they must stay under."""
    for design in PRESETS:
        yield f"--curve brainpoolP512r1 --cpu avr --optimize {design}", 300
    for cpu, design in itertools.product(PROCESSORS, PRESETS):
        if (cpu, design) != ("x86-64-adx --asm", "size"):  # which has no assembly
            yield f"--curve {LARGEST} --cpu {cpu} --optimize {design}", 1000


def generate(options: str, folder: str) -> tuple[int, float]:
    """The most bytes resident, and seconds of CPU."""
    command = sys.executable, "-m", "eccgen", "generate", *options.split(), "--allow-weak", "--name", "t"
    limited = "sh", "-c", f'ulimit -v {ADDRESS_SPACE_KIB} && exec "$@"', "sh", *command
    with tempfile.TemporaryDirectory() as out:
        process = subprocess.Popen([*limited, "--out", out], cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"generate {options} failed")
    return usage.ru_maxrss << 10, usage.ru_utime + usage.ru_stime


def main() -> None:
    curve, over = curve_of_size(1024), False
    with tempfile.TemporaryDirectory() as folder:
        keys = (f'{key} = "{getattr(curve, key):#x}"\n' for key in ("p", "a", "b", "gx", "gy", "n", "h"))
        Path(folder, LARGEST).write_text("".join(keys))
        for options, limit in rows():
            if all(word in options for word in sys.argv[1:]):
                peak, seconds = generate(options, folder)
                print(f"{options:66} {peak / 1e6:4.0f} MB of {limit:4}, {seconds:5.1f} s of CPU", flush=True)
                over |= peak > limit * 1e6
    sys.exit(over)


if __name__ == "__main__":
    main()
