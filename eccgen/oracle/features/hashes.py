"""The features `hash`, `hmac`, `hkdf` and `pbkdf2`."""

from collections.abc import Iterator
from random import Random

from eccgen.model import hashes
from eccgen.oracle.calls import Call, Case, Fence, Overlap, Overstated, Reach, overlaps
from eccgen.oracle.entries import Entry, Public, Step, filled, refused, script, streamed
from eccgen.oracle.known import Tables
from eccgen.oracle.lengths import LONG_BYTES
from eccgen.oracle.subject import Subject
from eccgen.oracle.suite import Expectation, Suite, success
from eccgen.protocol.api import Status
from eccgen.target.target import Target

_ITERATIONS = 3
_MOST_HKDF_DIGESTS = 255


def _scripts(target: Target, public: Public) -> Iterator[Entry]:
    if "hash" in public:
        _, final = refused(public, "hash", "unstarted", "a context that works without init")
        marked = filled("spare", "0xff", "a failed hash whose digest is not all 0xff", final.when)
        yield streamed(public, "hash", final, marked)
    if "hmac" in public:
        yield streamed(public, "hmac")
    if "hkdf" in public:
        extract = Step("hkdf_extract", "out, salt, salt_length, secret, secret_length")
        expand = Step("hkdf_expand", "out, length, out, info, info_length")
        yield script(public, "hkdf_steps", public["hkdf"].parameters, extract, expand)
    if "pbkdf2" in public:
        yield _pbkdf2_limit(public, hashes.digest_bytes(str(target.hash)))


def _pbkdf2_limit(public: Public, digest_bytes: int) -> Entry:
    """Nobody can wait for the longest output. So two steps run into the fence of an overstated input."""
    longest, parameters = f"(size_t)0xffffffff * {digest_bytes}", public["pbkdf2"].parameters
    # A call that is accepted reads the password on to its fence.
    accepted = f"out, {longest}, password, password_length, salt, 0, 1"
    # One that is refused zeroes its output, here the salt, on to its fence. If it were accepted, it would hang.
    too_long = f"(uint8_t *)(uintptr_t)salt, {longest} + 1, password, 0, password, 0, 0xffffffff"
    return script(
        public,
        "pbkdf2_limit",
        parameters,
        Step("pbkdf2", accepted, when="password_length >> 16 >> 16 != 0"),
        Step("pbkdf2", too_long, when="iterations == 0"),
        Step("pbkdf2", ", ".join(each.name for each in parameters)),
    )


def _answer(target: Target, call: Call) -> Expectation | Status:
    name = str(target.hash)
    if call.function in ("hkdf", "hkdf_steps", "pbkdf2", "pbkdf2_limit") and _is_refused(
        call, hashes.digest_bytes(name)
    ):
        return Status.BAD_ARGUMENT
    match call.function, call.inputs, call.numbers:
        case "hash" | "hash_stream", [message], _:
            return success(hashes.digest(name, message))
        case "hmac" | "hmac_stream", [key, message], _:
            return success(hashes.mac(name, key, message))
        case "hkdf" | "hkdf_steps", [salt, secret, info], [length]:
            return success(hashes.hkdf(name, salt, secret, info, length))
    (password, salt), (length, iterations) = call.inputs, call.numbers
    return success(hashes.pbkdf2(name, password, salt, iterations, length))


def _is_refused(call: Call, digest_bytes: int) -> bool:
    """The last input, HKDF's info or PBKDF2's salt, is read again for each digest."""
    length = call.numbers[0]
    if call.overlap and call.overlap.input == len(call.inputs) - 1 and length > digest_bytes:
        return -length < call.overlap.shift < len(call.inputs[-1])
    return call.numbers[1] == 0 if call.function.startswith("pbkdf2") else length > _MOST_HKDF_DIGESTS * digest_bytes


def _calls(target: Target, data: bytes, cut: int) -> list[Call]:
    """One of each function, with its inputs cut from one string."""
    half, quarter, length = len(data) // 2, len(data) // 4, 2 * hashes.digest_bytes(str(target.hash)) + 1
    two, three = (data[:half], data[half:]), (data[:half], data[half + quarter :], data[half : half + quarter])
    return [
        Call("hash", (data,)),
        Call("hash_stream", (data,), numbers=(cut,)),
        Call("hmac", two),
        Call("hmac_stream", two, numbers=(cut,)),
        Call("hkdf", three, numbers=(length,)),
        Call("hkdf_steps", three, numbers=(length,)),
        Call("pbkdf2", two, numbers=(length, _ITERATIONS)),
        Call("pbkdf2_limit", two, numbers=(1, 1)),
    ]


def _cases(subject: Subject, seed: int) -> Iterator[Case]:
    target, dice = subject.target, Random(f"hashes {seed}")
    block = hashes.block_bytes(str(target.hash))
    # Around where the padding takes another block, and where half of the string, a key, outgrows one.
    edges = (block - 17, block - 9, block - 2, block, 2 * block + 1, 3 * block - 1)
    for length in (0, 1, *edges, *(edge + 1 for edge in edges)):
        calls = _calls(target, dice.randbytes(length), dice.randrange(length // 2 + 1))
        yield from (Case(f"{length} bytes in all", call) for call in calls)
    yield from (Case("all ones", call) for call in _calls(target, b"\xff" * 4 * block, 1))
    for call in _calls(target, dice.randbytes(block), 1)[:4]:  # the others write more than a digest
        yield from overlaps(call)


def _slips(subject: Subject, reach: Reach, dice: Random) -> Iterator[Case]:
    target = subject.target
    if not target.hash:
        return
    size, two, three = hashes.digest_bytes(target.hash), (b"password", b"salt"), (b"salt", b"secret", b"info")
    yield from (Case("a long message", call) for call in _calls(target, dice.randbytes(LONG_BYTES), 255)[:2])
    yield Case("a long message", Call("hmac_stream", (b"key", dice.randbytes(LONG_BYTES)), numbers=(255,)))
    most = _MOST_HKDF_DIGESTS * size
    for length in (0, 1, size - 1, size, size + 1, 256 + size, most, most + 1, (1 << 16) + size):
        for function in ("hkdf", "hkdf_steps")[: 1 + (length >= size)]:  # the steps keep their key in the output
            yield Case(f"{length} bytes of output", Call(function, three, numbers=(length,)))
    counts = (0, 1, 2, 257, (1 << 16) + 1)[: 4 + (reach.is_native and target.hash not in hashes.SLOW)]
    for length, iterations in (
        *((size, count) for count in counts),
        *((count * size + 1, 1) for count in counts),
        (0, 1),
    ):
        yield Case(f"{length} bytes, {iterations} iterations", Call("pbkdf2", two, numbers=(length, iterations)))
    if reach.is_native and reach.size_bits == 64:  # an emulator's fenced inputs cannot be written
        call = Call("pbkdf2_limit", two, numbers=(1, 0), fence=Fence.AFTER, overstated=Overstated(1, 1 << 32))
        yield Case("one byte more than the longest output", call)
    for function, inputs, more in (("hkdf", three, ()), ("pbkdf2", two, (1,))):
        for length in (size, size + 1):
            for shift in (-length, 1 - length, 0, len(inputs[-1]) - 1, len(inputs[-1])):
                over = Overlap(len(inputs) - 1, shift)
                yield Case("the output about an input", Call(function, inputs, overlap=over, numbers=(length, *more)))


def _samples(subject: Subject, function: str, dice: Random) -> list[Call]:
    """Long enough for a key to be hashed, which goes deepest."""
    length = 2 * hashes.block_bytes(str(subject.target.hash)) + 9
    secrets = dice.randbytes(length), bytes(length), b"\xff" * length, dice.randbytes(length)
    return [call for data in secrets for call in _calls(subject.target, data, length // 2) if call.function == function]


def _known(target: Target, tables: Tables) -> Iterator[Case]:
    name, short = str(target.hash), b"abc"
    long, length = bytes(range(hashes.block_bytes(name) + 3)), hashes.digest_bytes(name) + 3
    yield Case("A digest", Call("hash", (long,)))
    yield Case("HMAC with a long key", Call("hmac", (long, short)))
    yield Case("HKDF", Call("hkdf", (short, long, short), numbers=(length,)))
    yield Case("PBKDF2", Call("pbkdf2", (long, short), numbers=(length, _ITERATIONS)))


SUITE = Suite(
    functions=("hash", "hmac", "hkdf", "pbkdf2"),
    scripts=_scripts,
    answer=_answer,
    cases=_cases,
    slips=_slips,
    samples=_samples,
    known=_known,
)
