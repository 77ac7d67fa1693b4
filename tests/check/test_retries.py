"""A loop that gives up early, late or never fails the check, although no input takes it that far."""

import re
from dataclasses import replace

import pytest

from eccgen.check.instrumented import Instrumented
from eccgen.check.leaks.probes import derive_probes
from eccgen.check.retries import check_retries
from tests.check.toy import check, problems
from tests.compiler.support import build, library, matrix
from tests.forms.edwards.curves import CURVES as EDWARDS
from tests.forms.montgomery.curves import supersingular
from tests.toy_curves import curve_of_size

CURVE, LADDER = curve_of_size(40, prime_order=True), supersingular(61, 6)
LOOP = r"for \(size_t tries = 0; tries < (\d+)"


def complaints(subject, folder):
    findings = list(check_retries(Instrumented(build(subject, folder, cflags="-O0")), derive_probes(subject, 0)))
    assert findings
    return [problem for finding in findings for problem in finding.problems]


@pytest.mark.parametrize(
    ("curve", "keys", "questions"),
    [
        (CURVE, {"operations": "keygen,sign"}, {"the draw is in range", "the nonce is in range"}),
        (
            CURVE,
            {"operations": "sign", "hash": "none", "nonce": "random", "cpu": "cortex-m4"},
            {"the nonce is in range", "the nonce gives a signature"},
        ),
        (LADDER, {"blinding": True, "cpu": "riscv32"}, {"the draw is stuck"}),
        (EDWARDS["p1009"](), {"operations": "keygen"}, {"the draw is stuck"}),
    ],
)
def test_every_loop_with_one_try_more(curve, keys, questions, tmp_path):
    subject = library(curve, **keys)
    source = re.sub(LOOP, r"\g<0> + 1", subject.files["lib.c"])
    found = complaints(replace(subject, files={**subject.files, "lib.c": source}), tmp_path)
    counts = [re.fullmatch(r'.*"(.*)".* it tries (\d+) times, and not (\d+)', each).groups() for each in found]
    assert {question for question, _, _ in counts} == questions
    assert all(int(made) == int(tries) + 1 for _, made, tries in counts)


@pytest.mark.parametrize("cpu", ["generic", "cortex-m4"])
def test_a_loop_that_never_gives_up(cpu, tmp_path):
    subject = library(CURVE, operations="sign", cpu=cpu)
    source = re.sub(LOOP, "for (size_t tries = 0; ", subject.files["lib.c"])
    found = complaints(replace(subject, files={**subject.files, "lib.c": source}), tmp_path)
    assert "does not end with ECCGEN_RNG_FAILED" in found[1]


def test_the_check_reports_it():
    report = check(("tries++ < NONCE_TRIES", "++tries < NONCE_TRIES"), cpu="cortex-m4")
    assert "sign_digest: does not give up when it should" in problems(report)


SIGNERS = [("ecdsa", "hedged"), ("ecdsa", "random"), ("eckcdsa", "random"), ("ecsdsa", "random")]


@pytest.mark.parametrize(("scheme", "nonce"), matrix(SIGNERS, SIGNERS[:1]))
def test_generated_code_gives_up_on_time(scheme, nonce, tmp_path):
    subject = library(CURVE, operations="keygen,sign", signature=scheme, nonce=nonce, features="stream", blinding=True)
    assert complaints(subject, tmp_path) == []
