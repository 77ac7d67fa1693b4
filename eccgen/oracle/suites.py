"""The suites of one target, and what `check`, `measure` and the self-test ask of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from random import Random

from eccgen.oracle.calls import FAILING, Call, Case, Reach, Result, Source, output_sizes
from eccgen.oracle.entries import Entry
from eccgen.oracle.features import counters, der, hashes, images, secrets
from eccgen.oracle.known import Tables
from eccgen.oracle.lengths import cut_short, lengthened, overstated
from eccgen.oracle.schemes import signers
from eccgen.oracle.secrecy import Events
from eccgen.oracle.sources import blinded_cases, is_lively, is_stuck, with_blinding, with_defects
from eccgen.oracle.subject import Subject
from eccgen.oracle.suite import Expectation, Suite, success
from eccgen.protocol.api import Status
from eccgen.protocol.interface import public_functions
from eccgen.support.errors import InputError
from eccgen.support.registry import Registry
from eccgen.target.target import Target

FORMS: Registry[tuple[Suite, ...]] = Registry(
    "eccgen.oracle.forms",
    {"weierstrass": "weierstrass:SUITES", "montgomery": "montgomery:SUITES", "edwards": "edwards:SUITES"},
)
SCHEMES: Registry[tuple[Suite, ...]] = Registry(
    "eccgen.oracle.schemes",
    dict.fromkeys(("ecdsa", "ecgdsa", "ecrdsa", "ecrdsa-iso"), "digests:SUITES")
    | dict.fromkeys(("eckcdsa", "ecsdsa", "ecosdsa", "ecfsdsa"), "prefixed:SUITES")
    | {"sm2": "sm2:SUITES", "bip340": "bip340:SUITES", "eddsa": "eddsa:SUITES"},
)
FEATURES = (signers.SUITE, der.SUITE, hashes.SUITE, counters.SUITE, secrets.SUITE, *images.SUITES)

SELF_TEST = "self_test"
_SELF_TEST = Suite(
    scripts=lambda target, _: [Entry(SELF_TEST, ())] * target.self_test,
    answer=lambda *_: success(),
    cases=lambda *_: [Case("the known answers", Call(SELF_TEST))],
    samples=lambda *_: [],
    known=lambda *_: (),
    is_measured=False,
)


def entries_of(target: Target) -> dict[str, Entry]:
    """By name, in the order of the header."""
    return _bound(target)[0]


def uncalled(target: Target) -> list[str]:
    """The public functions that no suite reaches."""
    called = {function.name for entry in entries_of(target).values() for function in entry.functions}
    return [name for name in public_functions(target) if name not in called]


def unsignable(target: Target) -> list[int]:
    """The signers for which no case has a good signature of a message."""
    return [signer for suite in dict.fromkeys(_suites(target).values()) for signer in suite.unsignable(target)]


def is_blinded(target: Target, function: str) -> bool:
    entry = entries_of(target)[function]
    return target.blinding and entry.takes_rng and entry.blinds


def expect(target: Target, call: Call) -> Expectation:
    """Raises Unspecified where the API promises no particular result."""
    if call.overstated:
        return expect(target, cut_short(call))
    answer = _suites(target)[call.function].answer(target, call)
    if isinstance(answer, Status):
        return Expectation(failure(target, call, answer), None)
    if not is_blinded(target, call.function):
        return answer
    # The result is the same if the source has more to give. A poor one may be refused, and a stuck one must be.
    refusal, rng = failure(target, call, Status.RNG_FAILED), call.rng
    spent = (answer.draws or 0) * target.private_key_bytes
    if rng is None or is_stuck(rng.stream if rng.repeats else rng.stream[spent:]):
        return Expectation(refusal, None)
    return answer if is_lively(rng) else replace(answer, alternatives=(refusal,))


def events_of(target: Target, call: Call) -> Events:
    return iter(_suites(target)[call.function].reveals(target, call))


def derive_cases(subject: Subject, seed: int) -> list[Case]:
    target, suites = subject.target, _suites(subject.target)
    offered = (case for suite in dict.fromkeys(suites.values()) for case in suite.cases(subject, seed))
    cases = list(with_defects(case for case in offered if case.call.function in suites))
    blinded = {name for name in suites if is_blinded(target, name)}
    cases = list(blinded_cases(cases, blinded, target.private_key_bytes, Random(f"blinding {seed}")))
    return list({case.call: case for case in cases}.values())  # on a toy curve many of them coincide


def derive_slips(subject: Subject, seed: int, reach: Reach) -> list[Case]:
    """The cases that `check` adds, on a machine that has fences."""
    target, suites, dice = subject.target, _suites(subject.target), Random(f"slips {seed}")
    offered = [case for suite in dict.fromkeys(suites.values()) for case in suite.slips(subject, reach, dice)]
    for name, entry in entries_of(target).items():
        if any(each.length for each in entry.inputs):
            for call in suites[name].samples(subject, name, dice)[:1]:
                offered += (*lengthened(entry, call, reach, dice), *overstated(entry, call, reach))
    possible = (case for case in offered if reach.survives_fence or not case.call.overstated)
    return list(_lasting(target, (case for case in possible if case.call.function in suites), dice))


def parses(target: Target, function: str) -> bool:
    return _suites(target)[function].parses


def _lasting(target: Target, cases: Iterable[Case], dice: Random) -> Iterator[Case]:
    for case in cases:
        needs_more = is_blinded(target, case.call.function) and not (case.call.rng and case.call.rng.repeats)
        yield Case(case.label, with_blinding(case.call, dice)) if needs_more else case


def derive_twins(subject: Subject, function: str, seed: int) -> list[Call]:
    """Successful calls that differ in their secrets and in nothing that is public, such as how many draws fail."""
    dice = Random(f"twins {function} {seed}")
    twins = _suites(subject.target)[function].samples(subject, function, dice)
    return [with_blinding(call, dice) for call in twins] if is_blinded(subject.target, function) else twins


def other_paths(target: Target, call: Call) -> Iterator[Call]:
    """Calls like this one that take other ways through the code."""
    for i, parameter in enumerate(entries_of(target)[call.function].inputs):
        if parameter.name in ("private_key", "peer_key"):
            yield replace(call, inputs=(*call.inputs[:i], bytes(len(call.inputs[i])), *call.inputs[i + 1 :]))
    if call.rng:
        yield from (replace(call, rng=source) for source in (None, FAILING))
        if target.nonce == "random" or not call.inputs:  # it draws scalars, and rejects each of these
            yield replace(call, rng=Source(b"\0", repeats=True))
    yield from _suites(target)[call.function].detours(target, call)


def workloads(subject: Subject) -> Iterator[tuple[Entry, list[Call]]]:
    """One call of an operation on secrets stands for all. The others vary, and are averaged."""
    for name, entry in entries_of(subject.target).items():
        if (suite := _suites(subject.target)[name]).is_measured:
            calls = derive_twins(subject, name, 0)[:1] if entry.has_secrets else suite.samples(subject, name, Random(0))
            if not calls:
                raise InputError(f"this curve is too small to have a call of {name} that could be measured")
            yield entry, calls


def known_cases(target: Target, tables: Tables) -> list[Case]:
    suites = _suites(target)
    offered = (case for suite in dict.fromkeys(suites.values()) for case in suite.known(target, tables))
    return [case for case in offered if case.call.function in suites]


def failure(target: Target, call: Call, status: Status) -> Result:
    entry = entries_of(target)[call.function]
    outputs = zip(entry.outputs, output_sizes(entry, call), strict=True)
    return Result(status, tuple(bytes([output.after_failure or 0]) * size for output, size in outputs))


def _suites(target: Target) -> dict[str, Suite]:
    """By the name of each entry."""
    return _bound(target)[1]


@lru_cache(maxsize=8)
def _bound(target: Target) -> tuple[dict[str, Entry], dict[str, Suite]]:
    public, found = public_functions(target), list[tuple[Entry, Suite]]()
    schemes = SCHEMES[str(target.signature)] if target.has_signatures else ()
    for suite in (*FORMS[target.curve.form], *schemes, *FEATURES, _SELF_TEST):
        free = public.keys() - {entry.name for entry, _ in found}  # a scheme's own suite comes before a shared one
        direct = (Entry(name, public[name].parameters, (public[name],)) for name in suite.functions if name in free)
        found += [(entry, suite) for entry in (*direct, *suite.scripts(target, public))]
    order = list(public.values())
    found.sort(key=lambda pair: max(map(order.index, pair[0].functions), default=len(order)))
    return {entry.name: entry for entry, _ in found}, {entry.name: suite for entry, suite in found}
