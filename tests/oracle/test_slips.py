"""`check` finds a slip in one word, one length or one step, wherever it is planted in a generated library."""

import re
from dataclasses import dataclass, field, replace

import pytest

from eccgen.check.checker import look_for_leaks
from eccgen.check.leaks.probes import derive_probes
from eccgen.check.results import compare
from eccgen.oracle.suites import derive_cases, derive_slips
from eccgen.toolchain.emulator import Emulator
from eccgen.toolchain.process import on_host
from tests.compiler.support import build, library
from tests.toy_curves import curve_of_size

# Three words. It works on an isomorphic curve, and its order is 3 mod 4.
CURVE = curve_of_size(96, prime_order=True)
COMB_CURVE = curve_of_size(96, seed=3, prime_order=True)  # its comb for speed has an exceptional scalar
WINDOW_CURVE = curve_of_size(64, prime_order=True)  # and its window


@dataclass(frozen=True)
class Slip:
    old: str  # a regular expression
    new: str
    label: str  # of a case that must show it
    keys: dict = field(default_factory=dict)
    curve: object = CURVE
    engines: tuple = ("compiled",)


BOTH = ("compiled", "slots")
KEYS = {"operations": "keygen,ecdh"}
VERIFY = {"operations": "verify"}
SPEED = {"optimize": "speed"}


def feature(names, **keys):
    return {**VERIFY, "features": names, **keys}


ON_CURVE = r"\(int\)(?:fe_is_zero\((difference)\)|number_is_zero\((&w->slot\[T0\])\))"
STORED = feature("mcuboot-image,stored-image")
SLIPS = {
    "on-curve-top-word": Slip(
        ON_CURVE, r"(int)words_are_zero((\1\2)->w, 2)", "misses the equation", KEYS, engines=BOTH
    ),
    "below-skips-word": Slip(
        r"\(void\)sub_borrow\(&borrow, a\[i\], b\[i\]\);",
        r"if (i != 1) \g<0>",
        "by its word at bit 32",
        KEYS,
        engines=BOTH,
    ),
    "zero-by-sum": Slip(r"any \|= a\[i\];", "any += a[i];", "add up to 0", KEYS, engines=BOTH),
    "too-few-divsteps-modulo-n": Slip(r"20(, ORDER_WORDS\n)", r"18\1", "s is slow to invert", VERIFY | SPEED, "P-256"),
    "no-exceptional-scalars": Slip(
        r"point_add_or_double\(r, &q\)", "point_add(r, &q)", "exceptional", {"operations": "keygen"} | SPEED, COMB_CURVE
    ),
    "no-exceptional-scalars-bit-by-bit": Slip(
        r"number_is_zero\(&w->slot\[ODD\]\) \^ 1", "1", "the key is 2", KEYS, engines=("slots",)
    ),
    "der-over-read": Slip(
        r"return length <= \(size_t\)\(end - next\) \? length : 0;",
        "return length;",
        "read outside",
        feature("der"),
        engines=BOTH,
    ),
    "tlv-over-read": Slip(
        r"(?s)if \((!take_bytes\(&left, \(uint32_t\)length\))\) \{.*?\}(.*?)tlv \+= length;",
        r"\2if (\1) return 0; tlv += length;",
        "read outside",
        feature("mcuboot-image"),
        engines=BOTH,
    ),
    "hash-length-16-bits": Slip(
        r"context->length \+= length;",
        "context->length = (uint16_t)(context->length + length);",
        "a long message",
        VERIFY,
    ),
    "compact-hash-length-16-bits": Slip(
        r"length = context->length;",
        "length = (uint16_t)context->length;",
        "a long message",
        VERIFY | {"optimize": "size"},
    ),
    "on-curve-half-word": Slip(r"any \|= a\[i\];", "any |= a[i] << 1;", "bit 63 alone", KEYS),
    "on-curve-narrow-limbs": Slip(
        r"return \(int\)fe_is_zero\(difference\);",
        "fe_normalise(difference, difference); return (int)words_are_zero(difference->w, 5);",
        "misses the equation",
        {"operations": "ecdh", "cpu": "x86_64"} | SPEED,
        "P-384",
    ),
    "y-below-p-skips-word": Slip(
        r"words_below\(y->w, P.w, FIELD_WORDS\)", "words_below(y->w + 1, P.w + 1, 2)", "whose y", KEYS
    ),
    "r-against-x": Slip(
        r"return !scalar_is_valid\((&[\w>\[\]-]+)\);",
        r"return !(\1)->w[0] && !(\1)->w[2];",
        "r misses x",
        VERIFY,
        engines=("slots",),
    ),
    "r-against-x-projective": Slip(
        r"fe_is_zero\(&sum->y\)", "words_are_zero(sum->y.w, 2)", "r misses x modulo p", VERIFY | SPEED
    ),
    "hashed-r-skips-byte": Slip(
        r"difference \|= \(word\)\(a\[i\] \^ b\[i\]\);",
        r"if (i != 5) \g<0>",
        "r is wrong in byte 5",
        VERIFY | {"signature": "ecsdsa"},
    ),
    "digest-by-xor": Slip(
        r"difference \|= (\(word\)\(a\[i\] \^ b)", r"difference ^= \1", "the top bits of", feature("mcuboot-image")
    ),
    "magic-in-three-bytes": Slip(
        r"field\[MCUBOOT_MAGIC\] != UINT32_C\(0x96f3b83d\)",
        "(field[MCUBOOT_MAGIC] & 0xffffff) != 0xf3b83d",
        "byte 3, signed",
        feature("mcuboot-image"),
    ),
    "payload-length-16-bits": Slip(
        r"left, (field\[MCUBOOT_PAYLOAD)", r"left, (uint16_t)\1", "a payload of", feature("mcuboot-image")
    ),
    "header-length-8-bits": Slip(
        r"left, (field\[MCUBOOT_HEADER)", r"left, (uint8_t)\1", "a header of 300", feature("mcuboot-image")
    ),
    "failed-read-ignored": Slip(r"(offset, out, length\)) == 0", r"\1 <= 0", "fails", STORED),
    "readings-not-compared": Slip(r"\|\| !(bytes_equal_vartime\(\(const)", r"|| 0 * \1", "another genuine", STORED),
    "revoked-in-16-bits": Slip(r"(\*ring->revoked >>)", r"(uint32_t)(uint16_t)\1", "most keys, revoked", STORED),
    "second-counter-wins": Slip(r"image->has_security_counter \|\| ", "", "two security counters", STORED),
    "capacity-32-bits": Slip(
        r"if \(count > \*left\)", "if (count > (uint32_t)*left)", "2^32 + 0", feature("libecc-image")
    ),
    "message-length-32-bits": Slip(
        r"hash_update\(&context, message, length\)", "hash_update(&context, message, (uint32_t)length)", "2^32", VERIFY
    ),
    "hash-count-32-bits": Slip(
        r"uint64_t bits = context->length << 3", "uint32_t bits = context->length << 3", "past 2^29", feature("hash")
    ),
    "sha512-count-32-bits": Slip(r"uint64_t length;", "uint32_t length;", "past 2^32", feature("hmac", hash="sha512")),
    "hkdf-maximum": Slip(
        r"length > LIB_HKDF_MAX_BYTES", "length > LIB_HKDF_MAX_BYTES + 1", "8161 bytes", feature("hkdf")
    ),
    "pbkdf2-counter-16-bits": Slip(r"\(uint8_t\)\(i >> 16\)", "0", "1 iterations", feature("pbkdf2")),
    "pbkdf2-maximum-high": Slip(r"0xffffffff \* DIGEST_BYTES", r"\g<0> + 1", "one byte more", feature("pbkdf2")),
    "pbkdf2-maximum-low": Slip(r"0xffffffff \* DIGEST_BYTES", r"\g<0> - 1", "password is said", feature("pbkdf2")),
    "sec1-reads-empty-input": Slip(
        r"length == LIB_SEC1_BYTES && sec1\[0\] == 0x04",
        "*(const volatile uint8_t *)sec1 == 0x04 && length == LIB_SEC1_BYTES",
        "read outside",
        feature("sec1"),
    ),
    "reads-before-message": Slip(
        r"hash_update\(&context, message, length\);",
        r"(void)((const volatile uint8_t *)message)[-1]; \g<0>",
        "page before",
        VERIFY,
    ),
    "too-few-divsteps-modulo-p": Slip(
        r"20(, FIELD_WORDS\n)", r"18\1", "slow to invert", feature("arithmetic") | SPEED, "P-256"
    ),
    "field-equal-skips-word": Slip(
        r"return \(int\)fe_is_zero\(&x\);", "return (int)words_are_zero(x.w, 2);", "differ by", feature("arithmetic")
    ),
    "point-equal-skips-word": Slip(
        r"& fe_is_zero\(&p.y\)", "& words_are_zero(p.y.w, 2)", "y is a small", feature("arithmetic")
    ),
    "unread-point-is-equal": Slip(r" & \(is_spoilt \^ 1\)", "", "off the curve", feature("arithmetic")),
    "exceptional-window": Slip(
        r"point_add_or_double\(r, &q\)", "point_add(r, &q)", "exceptional", {"operations": "ecdh"} | SPEED, WINDOW_CURVE
    ),
    "blinded-doubling": Slip(
        r"restore_point_where\(w, &twice, .*",
        "",
        "is a doubling",
        {"operations": "keygen", "blinding": True},
        engines=BOTH,
    ),
    "blinded-infinity": Slip(
        r"restore_point_where\(w, &once, was_infinity\);",
        "(void)was_infinity;",
        "adds to infinity",
        {"operations": "keygen", "blinding": True},
        engines=BOTH,
    ),
    "ladder-zero-skips-word": Slip(
        r"declassify\(words_are_zero\(a, ",
        "declassify(words_are_zero(a + 1, -1 + ",
        "one word, at bit 0",
        {},
        "mont159",
    ),
    "edwards-root-skips-word": Slip(
        r"return fe_is_zero\(&miss\);",
        "fe_normalise(&miss, &miss); return words_are_zero(miss.w + 1, FIELD_WORDS - 1);",
        "misses the equation by one word, at bit 0",
        VERIFY,
        "Ed25519",
    ),
    "edwards-root-top-bit": Slip(r"\(x \| opaque", "(x ^ opaque", "only their top bits", VERIFY, "Ed25519", BOTH),
    "edwards-448-root-by-sum": Slip(r"any \|= a\[i\];", "any += a[i];", "equation by two words", VERIFY, "Ed448"),
    "edwards-x-skips-word": Slip(
        r"!fe_is_zero\(&w->point.x\);",
        "(fe_normalise(&w->point.x, &w->point.x), !words_are_zero(w->point.x.w, FIELD_WORDS - 1));",
        "whose x is one word",
        VERIFY,
        "Ed25519",
    ),
    "stuck-skips-byte": Slip(
        r"difference \|= \(word\)\(\(bytes", r"if (i != 7) \g<0>", "but for byte 7", {}, "mont159"
    ),
}
# One of each kind runs by default, and the others with `wide`.
ALWAYS = (
    *list(SLIPS)[:10],
    "r-against-x",
    "hash-count-32-bits",
    "message-length-32-bits",
    "blinded-infinity",
    "digest-by-xor",
    "edwards-root-skips-word",
)


def spoiled(subject, old, new):
    files = {name: re.sub(old, new, text, count=1) for name, text in subject.files.items()}
    assert files != subject.files
    return replace(subject, files=files)


def machine(built):
    return Emulator(built) if built.toolchain.core else replace(on_host(built), patience=5)


def problems(subject, folder):
    runner = machine(build(subject, folder, cflags="-O1"))
    cases = derive_cases(subject, 0) + derive_slips(subject, 0, runner.reach)
    return [problem for finding in compare(subject.target, runner, cases, runner) for problem in finding.problems]


@pytest.mark.parametrize(
    ("name", "engine"),
    [
        pytest.param(name, engine, marks=() if name in ALWAYS else pytest.mark.wide)
        for name, slip in SLIPS.items()
        for engine in slip.engines
    ],
)
def test_a_slip_is_caught_by_the_case_made_for_it(name, engine, tmp_path):
    slip = SLIPS[name]
    subject = library(slip.curve, **slip.keys, **({"optimize": "size"} if engine == "slots" else {}))
    assert any(slip.label in problem for problem in problems(spoiled(subject, slip.old, slip.new), tmp_path))


@pytest.mark.parametrize("name", ["der-over-read", "reads-before-message"])
def test_the_emulator_has_unmapped_pages_too(name, tmp_path):
    slip = SLIPS[name]
    subject = library(curve_of_size(33), **slip.keys, cpu="cortex-m4")
    assert any("read outside" in problem for problem in problems(spoiled(subject, slip.old, slip.new), tmp_path))


@pytest.mark.parametrize("cpu", ["generic", "cortex-m4", "aarch64", "riscv64"])
def test_the_cases_at_the_limit_of_pbkdf2_pass_a_right_library(cpu, tmp_path):
    subject = library(curve_of_size(33), **feature("pbkdf2"), cpu=cpu)
    runner = machine(build(subject, tmp_path))
    cases = [case for case in derive_slips(subject, 0, runner.reach) if case.call.function == "pbkdf2_limit"]
    assert [finding.problems for finding in compare(subject.target, runner, cases, runner)] == [()]


def test_no_call_is_sent_into_a_fence_on_windows_where_that_ends_the_program(tmp_path):
    subject = library(curve_of_size(33), **feature("pbkdf2"))
    runner = on_host(build(subject, tmp_path))
    (program := tmp_path / "host.exe").write_bytes(b"MZ\x90\0\3")
    assert any(case.call.overstated for case in derive_slips(subject, 0, runner.reach))
    assert not any(case.call.overstated for case in derive_slips(subject, 0, replace(runner, command=(program,)).reach))


@pytest.mark.parametrize("cpu", ["generic", "cortex-m4"])
def test_a_step_that_does_not_wipe_is_caught_although_the_next_one_does(cpu, tmp_path):
    subject = library(curve_of_size(33), **feature("hmac"), cpu=cpu)
    subject = spoiled(subject, r"(?s)(int lib_hmac_init\([^;]*\{.*?)wipe\(\);", r"\1")
    built = build(subject, tmp_path)
    probes = [each for each in derive_probes(subject, 0) if each.function.name == "hmac_stream"]
    [result] = look_for_leaks(built, machine(built), probes).results
    assert any(leak.what.startswith("after hmac_init, ") for leak in result.leaks)
