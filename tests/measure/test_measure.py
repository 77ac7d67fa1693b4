"""The cycle model on routines short enough to count on paper, and the figures around it."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from eccgen.measure.measure import measure_subject, measure_target
from eccgen.plan.request.make import make_target
from eccgen.support.errors import InputError
from tests.check.toy import in_ecdh, toolchain_for, toy
from tests.compilers import require_compiler
from tests.tools import require_shared

# A global entry that calls a local label, which has no type or size, three times.
ROUTINE = """
    .syntax unified
    .thumb
    .text
    .global probe
    .type probe, %function
probe:
    push {{r4, lr}}
    bl counted
    bl counted
    bl counted
    pop {{r4, pc}}
    .size probe, . - probe
counted:
    {body}
    bx lr
"""
RETURN_CYCLES = 3
ROW = """[cortex-m.row]
options = "--curve secp256r1 --cpu {cpu} --optimize {profile} --asm"
limit = {{ keygen = 1, sign = 1, verify = 1, ecdh = 1, flash = 1, stack = 1 }}
"""


def measure(*patches, cpu="cortex-m4", body=None):
    subject = toy(*patches, cpu=cpu)
    if body:
        subject = toy(in_ecdh("extern void probe(void); probe();"), cpu=cpu)
        subject = replace(subject, files={**subject.files, "probe.S": ROUTINE.format(body=body)})
    return measure_subject(subject, toolchain_for(subject))


@pytest.mark.parametrize(
    ("cpu", "body", "cycles"),
    [
        ("cortex-m0", "ldr r0, [sp]; muls r0, r0; push {r0, r1}; pop {r0, r1}", 2 + 1 + 3 + 3),
        ("cortex-m0", "movs r0, #4; 1: subs r0, #1; bne 1b", 1 + 4 * 2 + 3 * 2),
        ("cortex-m3", "umull r0, r1, r2, r3; umlal r0, r1, r2, r3; mla r0, r1, r2, r3", 5 + 7 + 2),
        ("cortex-m4", "umull r0, r1, r2, r3; umaal r0, r1, r2, r3; mla r0, r1, r2, r3", 3),
        ("cortex-m4", "ldr r0, [sp]; ldr r1, [sp]; ldrd r0, r1, [sp]; ldm sp, {r0-r2}", 2 + 1 + 3 + 4),
        ("cortex-m4", "push {r0}; str sp, [sp]; ldr r0, [sp]; ldr r0, [r0]; add sp, #4", 2 + 1 + 2 + 2 + 1),
        ("cortex-m4", "cmp r0, r0; it eq; moveq r0, r1; cmp.w r0, #1; it eq; moveq r0, r1", 2 + 3),
    ],
)
def test_the_profile_counts_a_local_routine(cpu, body, cycles):
    [cost] = (cost for cost in measure(cpu=cpu, body=body).costs if cost.function == "ecdh")
    shares = {share.symbol: share for share in cost.profile}
    assert (shares["counted"].cycles, shares["counted"].calls) == (3 * (cycles + RETURN_CYCLES), 3)
    assert shares["probe"].calls == shares["toy_ecdh"].calls == 1
    assert cost.cycles == sum(share.cycles for share in cost.profile)


def test_flash_and_stack_follow_the_code():
    assert 512 < measure().stack_bytes < 600
    assert measure(body=".rept 501; nop; .endr").flash_bytes - measure(body="nop").flash_bytes == 1000


def test_the_text_and_the_dict_say_that_cycles_are_modelled():
    measurement = measure()
    figures = json.loads(json.dumps(measurement.as_dict()))["functions"]
    assert list(figures) == ["keygen", "public_key", "sign_digest", "verify_digest", "ecdh"]
    assert f"{figures['ecdh']['modelled_cycles']:,}" in measurement.text
    assert "modelled cycles" in measurement.text
    assert "eccgen_fill" not in measurement.describe(profile=True)


def test_a_core_with_no_model_counts_instructions():
    measurement = measure(cpu="cortex-m7")
    assert {cost.cycles for cost in measurement.costs} == {None}
    [ecdh] = (cost for cost in measure(cpu="cortex-m7", body="nop; nop").costs if cost.function == "ecdh")
    assert {share.symbol: share.instructions for share in ecdh.profile}["counted"] == 3 * 3
    assert measurement.flash_bytes > 0 < measurement.stack_bytes
    assert "Cycles are not modelled for cortex-m7" in measurement.text


def test_a_wrong_library_is_not_measured():
    with pytest.raises(InputError, match="ecdh gives a wrong result"):
        measure(in_ecdh("status = -3;"))


def test_this_machine_is_timed_and_nothing_is_called_modelled():
    measurement = measure(cpu="generic")
    assert all(cost.seconds > 0 and cost.cycles is None for cost in measurement.costs)
    assert "measured µs" in measurement.text
    assert "modelled" not in measurement.describe(mhz=64, profile=True)


def test_a_budget_holds_to_the_byte():
    measurement = measure()

    def marks(flash, stack):
        limited = replace(measurement, target=replace(measurement.target, max_flash=flash, max_stack=stack))
        return [budget.mark for budget in limited.budgets], limited.within_budget

    flash, stack = measurement.flash_bytes, measurement.stack_bytes
    assert marks(flash, stack) == (["ok", "ok"], True)
    assert marks(flash - 1, stack) == (["FAIL", "ok"], False)
    assert marks(None, stack - 1) == (["FAIL"], False)


def test_a_budget_is_not_judged_by_another_machines_build():
    subject = toy(cpu="avr")
    subject = replace(subject, target=replace(subject.target, operations=("ecdh",), max_flash=1))
    [budget] = measure_subject(subject, toolchain_for(subject)).budgets
    assert (budget.mark, str(budget)) == ("-", "max-flash: not checked, because the files were not built for avr")


@pytest.mark.wide
@pytest.mark.parametrize(("cpu", "profile"), [("cortex-m4", "speed"), ("cortex-m3", "balanced"), ("cortex-m0", "size")])
def test_figures_agree_with_the_yardstick(cpu, profile, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)  # it runs `eccgen`
    yardstick = require_shared() / "yardstick" / "cortex_m.py"
    require_compiler("gcc", cpu)
    target = make_target("P-256", cpu=cpu, optimize=profile, asm=True, hash="none", nonce="random")
    measurement = measure_target(target)
    cycles = {cost.function.removesuffix("_digest"): cost.cycles for cost in measurement.costs}
    ours = {operation: cycles[operation] for operation in target.operations}
    ours |= {"flash": measurement.flash_bytes, "stack": measurement.stack_bytes}
    (tmp_path / "limits.toml").write_text(ROW.format(cpu=cpu, profile=profile))
    command = [sys.executable, "-B", yardstick, "--limits", tmp_path / "limits.toml"]  # -B: write nothing beside it
    rows = [line.split() for line in subprocess.run(command, capture_output=True, text=True).stdout.splitlines()]
    theirs = {row[0]: int(row[1].replace(",", "")) for row in rows if row[0] in ours}
    print(cpu, profile, ours, theirs)
    assert ours["stack"] >= theirs["stack"]
    # The yardstick leaves out the function public_key, which is a few per cent of the size profile.
    assert 0 <= ours.pop("flash") - theirs.pop("flash") < 200
    assert ours == pytest.approx(theirs, rel=0.03)
