"""Compiled EdDSA against RFC 8032 and the model."""

from dataclasses import replace
from itertools import product

import pytest

from eccgen.compiler import explain
from eccgen.oracle.calls import Call, Case, Result, Source
from eccgen.oracle.forms.edwards.strings import small_points
from eccgen.oracle.schemes.eddsa.claims import times_g
from eccgen.oracle.suites import expect
from eccgen.plan.request.make import make_target
from eccgen.protocol.api import Status
from eccgen.toolchain.subject import generate
from tests.compiler.support import disagreements, failures, library, matrix, runner, sample
from tests.compiler.test_c import warnings
from tests.forms.edwards.curves import CURVES, known_answers

EVERYTHING = {"features": "context,prehash,stream,key-check", "self_test": True}
M4, M3, M0 = ({"cpu": f"cortex-{core}", "asm": True} for core in ("m4", "m3", "m0"))
DESIGNS = {
    "balanced": {},
    "size": {"optimize": "size"},
    "speed-64": {"optimize": "speed", "cpu": "x86-64", "table_bytes": 4096, "verify_table_bytes": 2048},
    "adx": {"optimize": "speed", "cpu": "x86-64-adx", "asm": True, "table_bytes": 4096, "verify_table_bytes": 2048},
    "16": {"word_size": 16, "verify_scalars": "halved", "nonce": "deterministic"},
    "looped": {"product": "looped", "inversion": "fermat", "table_bytes": 0},
    "slot-tables": {"optimize": "size", "product": "rows", "table_bytes": 1024, "verify_window": 3, "word_size": 64},
    "blinded": {"blinding": True, "yield_hook": True},
    "blinded-size": {"blinding": True, "optimize": "size", "nonce": "deterministic"},
    "m4": {**M4, "optimize": "speed"},
    "m4-size": {**M4, "optimize": "size"},
    "m4-steps": {**M4, "engine": "slots"},
    "m4-blinded": {**M4, "blinding": True},
    "m3": M3,
    "m0": {**M0, "optimize": "speed"},
    "m0-steps": {**M0, "engine": "slots", "verify_scalars": "halved"},
}


def results(subject, folder, calls):
    return [outcome.result for outcome in runner(subject, folder).run(calls)]


@pytest.mark.parametrize(
    ("curve", "design"),
    matrix(
        [*product(["ed25519"], ("balanced", "size", "adx")), *product(["ed448"], ("size", "speed-64"))],
        default=[("ed25519", "balanced"), ("ed448", "speed-64")],
    ),
)
def test_known_answers(curve, design, tmp_path):
    calls, expected = [], []
    for _, scheme, seed, key, message, signature in known_answers(curve):
        suffix = "_prehashed" if scheme.prehashed else "" if scheme.context is None else "_with_context"
        for variant in (
            {suffix, ""} if curve == "ed448" and suffix == "_with_context" and not scheme.context else {suffix}
        ):
            signed = (scheme.context, message) if variant else (message,)
            calls += [Call(f"{way}sign{variant}", (seed, *signed)) for way in ("", "expand_and_")]
            calls += [Call("public_key", (seed,)), Call(f"verify{variant}", (signature, key, *signed))]
            expected += [Result(Status.OK, outputs) for outputs in ((signature,), (signature,), (key,), ())]
    assert len(calls) >= 4 * 11
    assert results(library(curve, features="context,prehash", **DESIGNS[design]), tmp_path, calls) == expected


@pytest.mark.parametrize(
    ("curve", "design"),
    matrix(
        [
            *zip(["p109", "p251", "p257", "p1009"] * 4, DESIGNS, strict=True),
        ],
        default=[("p109", "balanced"), ("p251", "size"), ("p109", "blinded-size")],
    ),
)
def test_the_whole_check_passes_on_a_toy_curve(curve, design):
    more = EVERYTHING if design in ("balanced", "blinded", "m4-size") else {"self_test": True}
    assert not failures(library(CURVES[curve](), **DESIGNS[design], **more))


@pytest.mark.parametrize(
    ("curve", "design"),
    matrix(
        [
            *product(["ed25519"], ("16", "slot-tables", "blinded", "m4", "m4-steps", "m0")),
            *product(["ed448"], ("size", "m4")),
            *product(["baby-jubjub"], ("balanced", "speed-64", "slot-tables")),
            ("e521", "speed-64"),
        ],
        default=[("ed25519", "slot-tables")],
    ),
)
def test_real_curves_agree_with_the_model(curve, design, tmp_path):
    subject = library(CURVES[curve](), **DESIGNS[design])
    assert not disagreements(subject, runner(subject, tmp_path), sample(subject, 11))


@pytest.mark.parametrize("design", ["16", "size"])
def test_every_signature_for_every_key_has_the_models_verdict(design, tmp_path):
    """Strings are one byte here. Every R and s meets keys of each kind, and every key meets one R with every s."""
    curve = CURVES["p109"]()
    subject = library(curve, operations="verify", **DESIGNS[design])
    keys = [times_g(subject.target, 5, small)[0] for small in small_points(curve)[:2]]
    triples = {*product(range(256), range(curve.n + 1), keys), *product(keys[:1], range(curve.n), range(256))}
    cases = [Case("", Call("verify", (bytes([r, s]), bytes([key]), b""))) for r, s, key in sorted(triples)]
    assert not disagreements(subject, runner(subject, tmp_path), cases)


@pytest.mark.parametrize(
    ("curve", "preset", "table"),
    [
        ("p1009", "balanced", 200),
        ("p251", "size", 200),
        ("p257", "size", 0),
        pytest.param("ed25519", "balanced", 1536, marks=pytest.mark.wide),
    ],
)
def test_signers_of_prime_and_of_mixed_order(curve, preset, table, tmp_path):
    target = make_target(
        CURVES[curve](), name="lib", allow_weak=True, operations="verify", optimize=preset, **EVERYTHING
    )
    signers = times_g(target, 3), times_g(target, -2, small_points(target.curve)[1])
    subject = generate(replace(target, signers=signers, choices=(("signer-bytes", table),)))
    assert ("SIGNER_COMBS" in subject.files["lib.c"]) == bool(table)
    cases = [case for case in sample(subject, 1) if case.call.function.endswith(("_by", "self_test"))]
    assert not disagreements(subject, runner(subject, tmp_path), cases)
    assert sum(expect(subject.target, case.call).result.status == Status.OK for case in cases) > 48


def test_keygen_keeps_no_draw_of_all_zeros_or_all_ones(tmp_path):
    zeros, ones, good = bytes(32), b"\xff" * 32, bytes(31) + b"\x01"
    recovering = Source(good), Source(zeros + good), Source(ones + good), Source(zeros + ones + good)
    dead = Source(zeros), Source(zeros, repeats=True), Source(ones, repeats=True)
    calls = [Call("keygen", rng=source) for source in (*recovering, *dead)]
    found = results(library("ed25519", operations="keygen"), tmp_path, calls)
    assert [(each.status, each.outputs[0]) for each in found[:4]] == [(Status.OK, good)] * 4
    assert found[4:] == [Result(Status.RNG_FAILED, (zeros, zeros))] * 3


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return !sign || !fe_is_zero(", "return 1 || !fe_is_zero("),
        ("return words_below(k->w, N.w, ORDER_WORDS);", "return 1;"),
        ("return words_below(y->w, P.w, FIELD_WORDS);", "return 1;"),
        (" || has_small_order_vartime(w))", ")"),
        ("    double_point(w);\n    double_point(w);\n", "    double_point(w);\n"),
    ],
)
def test_the_cases_catch_a_lenient_or_a_strict_verifier(before, after, tmp_path):
    subject = library("ed25519", operations="verify", word_size=64)
    assert subject.files["lib.c"].count(before) == 1
    spoiled = replace(subject, files={**subject.files, "lib.c": subject.files["lib.c"].replace(before, after)})
    assert disagreements(spoiled, runner(spoiled, tmp_path), sample(subject, 1))


@pytest.mark.parametrize(
    ("curve", "operations", "design"),
    matrix(
        [
            *product(["p251"], ("keygen", "sign", "verify"), ("balanced", "size")),
            *product(["p1009", "ed448"], ["keygen,sign,verify"], ("16", "blinded", "blinded-size", "speed-64")),
        ],
        default=[("p251", "verify", "size"), ("p251", "sign", "balanced"), ("p1009", "keygen,sign,verify", "16")],
    ),
)
def test_no_warnings(curve, operations, design, tmp_path):
    features = {"features": "context,prehash"} if "," in operations else {}
    subject = library(CURVES[curve](), operations=operations, **features, **DESIGNS[design])
    assert not warnings(subject, tmp_path, "gcc")
    assert not warnings(subject, tmp_path, "clang")


def test_explain_says_why_there_is_no_special_case():
    text = explain(make_target(CURVES["p251"](), allow_weak=True))
    assert "maps to a curve with a = 1" in text and "the addition is complete" in text
