"""Calls of a generated library as data, and the one interface behind which they run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Protocol

from eccgen.oracle.entries import Entry


@dataclass(frozen=True)
class Source:
    """An rng that hands out `stream`, and then fails or starts over."""

    stream: bytes
    repeats: bool = False
    defect: str = ""  # for one that must only be taken for such a source


FAILING = Source(b"")
HOLLOW = Source(b"", defect="has NULL for its function")
SILENT = Source(b"\0", repeats=True, defect="succeeds and writes nothing")


@dataclass(frozen=True)
class Overlap:
    """The first output starts `shift` bytes after the start of this input."""

    input: int
    shift: int = 0


class Fence(IntEnum):
    """Where every input of a call has an unmapped page."""

    NONE = 0
    BEFORE = 1
    AFTER = 2


STRAYED = 0x57A7ED  # the status of a fenced call that touched unmapped memory


@dataclass(frozen=True)
class Overstated:
    """The call is told that this input has `length` bytes, which is more than lie before the fence."""

    input: int
    length: int


@dataclass(frozen=True)
class Call:
    function: str  # the name of an entry
    inputs: tuple[bytes, ...] = ()
    rng: Source | None = None
    overlap: Overlap | None = None
    numbers: tuple[int, ...] = ()
    fence: Fence = Fence.NONE
    overstated: Overstated | None = None
    pause: int = 0  # the number of the step after which a script returns early


def values_of(entry: Entry, call: Call) -> dict[str, int]:
    """The call's numbers and the lengths of its inputs, by parameter."""
    lengths = {each.length: len(data) for each, data in zip(entry.inputs, call.inputs, strict=True) if each.length}
    if call.overstated:
        lengths[str(entry.inputs[call.overstated.input].length)] = call.overstated.length
    return lengths | {each.name: number for each, number in zip(entry.numbers, call.numbers, strict=True)}


def output_sizes(entry: Entry, call: Call) -> list[int]:
    return [each.size.bytes if each.size else values_of(entry, call)[str(each.length)] for each in entry.outputs]


@dataclass(frozen=True)
class Case:
    """A call, and what makes it worth trying."""

    label: str
    call: Call


def overlaps(call: Call) -> Iterator[Case]:
    """The call with its output over each of its inputs."""
    for index in range(len(call.inputs)):
        for shift in (0, -2 if index else 2):  # even shifts keep the address odd
            yield Case("the output over an input", replace(call, overlap=Overlap(index, shift)))


@dataclass(frozen=True)
class Result:
    """What the caller sees."""

    status: int
    outputs: tuple[bytes, ...]


@dataclass(frozen=True)
class Outcome:
    """What a call did."""

    result: Result | None  # None where it crashed or never returned
    faults: tuple[str, ...] = ()  # the crash, stray writes, breaches of the calling standard
    draws: int = 0
    drawn: int = 0  # bytes taken from a source that does not repeat
    stack: bytes | None = None  # from the deepest write up to the caller's frame, where it was kept


@dataclass(frozen=True)
class Reach:
    """What a machine that has fences can be asked."""

    size_bits: int  # of size_t
    is_native: bool  # so that a few hundred thousand blocks of a hash take no time
    survives_fence: bool = True  # so that a call may be meant to run into one


class Runner(Protocol):
    @property
    def place(self) -> str:
        """Where the code runs, in words."""

    def run(self, calls: Sequence[Call], *, keep_stack: bool = False) -> list[Outcome]:
        """The outcomes in order. The list ends early with the first call that does not return."""
