"""Making a key pair from a seed, and checking a public key."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

from eccgen.model.edwards import encode
from eccgen.oracle import words
from eccgen.oracle.calls import FAILING, Call, Case, Reach, Source, overlaps
from eccgen.oracle.forms.edwards.strings import model_of, odd_strings, seeds, word_strings
from eccgen.oracle.known import MOST_DRAWN, Tables, covering, draw_below, draw_bytes
from eccgen.oracle.secrecy import Events, again, is_stuck_draw, multiplication, twice
from eccgen.oracle.sources import draws_of, is_stuck
from eccgen.oracle.subject import Subject
from eccgen.oracle.suite import AVERAGED, Expectation, Suite, success
from eccgen.protocol.api import Status
from eccgen.target.target import Target

_LIVELY = b"\x5a"


def _drawing(*draws: bytes) -> Call:
    return Call("keygen", rng=Source(b"".join(draws)))


def _answer(target: Target, call: Call) -> Expectation | Status:
    scheme = model_of(target)
    if call.function == "public_key":
        return success(scheme.public_key(call.inputs[0]))
    for draws, seed in enumerate(draws_of(call.rng, target.private_key_bytes), 1):
        if not is_stuck(seed):
            return success(seed, scheme.public_key(seed), draws=draws)
    return Status.RNG_FAILED


def _cases(subject: Subject, seed: int) -> Iterator[Case]:
    dice, size = Random(f"keygen {seed}"), subject.target.private_key_bytes
    good = _LIVELY * size
    for label, key in seeds(size, dice):
        yield Case(f"the draw is {label}", _drawing(key, good))
        yield Case(f"the key is {label}", Call("public_key", (key,)))
    yield Case("no rng", Call("keygen"))
    yield Case("a failing rng", Call("keygen", rng=FAILING))
    for label, level in (("zeros", b"\x00"), ("ones", b"\xff")):
        yield Case(f"an rng stuck at all {label}", Call("keygen", rng=Source(level, repeats=True)))
        yield Case(f"a draw of all {label}, then a good one", _drawing(level * size, good))
        yield Case(f"a draw of all {label}, and the source then fails", _drawing(level * size))
    yield Case("a draw of zeros, one of ones, then a good one", _drawing(bytes(size), b"\xff" * size, good))
    call = Call("public_key", (dice.randbytes(size),))
    yield Case("a failing rng, which only blinding needs", replace(call, rng=FAILING))
    yield from overlaps(call)


def _slips(subject: Subject, reach: Reach, dice: Random) -> Iterator[Case]:
    """No seed can be chosen for its scalar, so it takes many to read each entry of a table."""
    size = subject.target.private_key_bytes
    for _ in range(128 if reach.is_native else 8):
        yield Case("a random key", Call("public_key", (dice.randbytes(size),)))
    for level in (b"\x00", b"\xff") if reach.is_native else ():
        for label, draw in words.flipped(level * size):
            yield Case(f"a draw of {level.hex()} but for {label}", _drawing(draw))


def _reveals(target: Target, call: Call) -> Events:
    if call.function == "keygen":
        for seed in again(draws_of(call.rng, target.private_key_bytes), call.rng):
            yield is_stuck_draw(is_stuck(seed), target.keys.tries)
            if not is_stuck(seed):
                break
        else:
            return
    run = [multiplication(target.curve)]
    yield from twice(target, run, run)


def _samples(subject: Subject, function: str, dice: Random) -> list[Call]:
    """Whether a draw is stuck is public."""
    size = subject.target.private_key_bytes
    keys = dict.fromkeys((dice.randbytes(size), b"\x01" + bytes(size - 1), b"\xfe" * size, dice.randbytes(size)))
    return [_drawing(k) if function == "keygen" else Call(function, (k,)) for k in keys if not is_stuck(k)]


def covering_seeds(target: Target, tables: Tables) -> list[bytes]:
    """Whose public keys read every entry of the comb."""
    scheme, dice = model_of(target), Random(1)
    drawn = (draw_bytes(dice, scheme.size) for _ in range(MOST_DRAWN))
    return covering(tables.secret, ((seed, scheme.expand(seed)[0] % target.curve.n) for seed in drawn))


def _known(target: Target, tables: Tables) -> Iterator[Case]:
    if "keygen" in target.operations:
        covered = covering_seeds(target, tables)
        drawn = next((seed for seed in covered if not is_stuck(seed)), _LIVELY * target.private_key_bytes)
        yield Case("A key pair", _drawing(drawn))
        for seed in (bytes(len(drawn)), *(seed for seed in covered if seed != drawn)):
            yield Case("A public key", Call("public_key", (seed,)))


MAKING = Suite(
    functions=("keygen", "public_key"),
    answer=_answer,
    cases=_cases,
    slips=_slips,
    samples=_samples,
    reveals=_reveals,
    known=_known,
)


def _checks(strings: Iterator[tuple[str, bytes]]) -> Iterator[Case]:
    return (Case(f"the key is {label}", Call("public_key_check", (key,))) for label, key in strings)


def _good_keys(target: Target, dice: Random) -> Iterator[tuple[str, bytes]]:
    for _ in range(AVERAGED):
        yield "valid", encode(target.curve, model_of(target).times_g(draw_below(dice, target.curve.n)))


CHECKING = Suite(
    functions=("public_key_check",),
    answer=lambda target, call: success() if model_of(target).is_valid_key(*call.inputs) else Status.BAD_PUBLIC_KEY,
    cases=lambda subject, seed: _checks(odd_strings(subject.target.curve, Random(f"key check {seed}"))),
    slips=lambda subject, *_: _checks(word_strings(subject.target)),
    samples=lambda subject, _, dice: [case.call for case in _checks(_good_keys(subject.target, dice))],
    known=lambda target, _: islice(_checks(_good_keys(target, Random(1))), 1),
)
