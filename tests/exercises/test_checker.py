import json
from dataclasses import replace

import numpy as np
import pytest

from warplab.exercises import Case, Output, Scratch
from warplab.exercises.checker import Checker
from warplab.exercises.compare import first_mismatch
from warplab.exercises.display import to_html, to_text
from warplab.exercises.folder import find
from warplab.findings import Finding, KernelError
from warplab.inputs.errors import InputError

ADD, SUM, TRANSPOSE = map(find, ["vector-add", "block-sum", "transpose"])


def check(exercise, old, new, **options):
    assert old in exercise.solution
    return Checker(exercise, **options).check(exercise.solution.replace(old, new))


def line_of(verdict, text):
    return next(number for number, line in enumerate(verdict.source.split("\n"), 1) if text in line)


@pytest.mark.parametrize("source", ["", "// later", ADD.starter, ADD.starter.replace("\n", " /* hm */\r\n\t")])
def test_a_starter_is_not_attempted(source):
    verdict = Checker(ADD).check(source)
    assert (verdict.status, verdict.passed) == ("not attempted", False)


def test_a_failure_names_the_smallest_launch_the_element_and_its_writer():
    verdict = check(ADD, "a[i] + b[i]", "i == 5 ? 42.0f : a[i] + b[i]", pictures=True)
    case = ADD.case({"n": 8, "block": 4})
    expected = case.args["a"][5] + case.args["b"][5]
    assert verdict.status == "not correct"
    assert verdict.correct.launch == "n = 8, in 2 blocks of 4 threads"
    assert verdict.correct.summary == (
        f"c[5] should be {expected:.6g}, but it is 42. Block 1, thread 1 wrote it on line "
        f"{line_of(verdict, '42')}. In all, 1 of 8 elements is wrong."
    )
    assert "<img" in verdict.correct.picture


def test_a_lucky_race_is_correct_but_not_safe():
    verdict = check(SUM, "__syncthreads();  // this level is done", "", pictures=True)
    assert (verdict.status, verdict.reasons) == ("not safe", {"safe", "race"})
    assert "<img" in verdict.safe.picture


def test_a_budget_shows_yours_against_it_on_the_costliest_line():
    verdict = check(TRANSPOSE, "[32][33]", "[32][32]", pictures=True)
    [over] = [cost for cost in verdict.efficient.costs if not cost.within]
    assert (over.used, over.budget) == (31 * 64 * 96 // 32, 0)
    assert over.line == line_of(verdict, "tile[x][y]")
    assert "<img" in verdict.efficient.picture


def test_nothing_is_said_of_a_hidden_launchs_size_or_data():
    exercise = replace(ADD, hidden=[{"n": 1777}])
    sly = 'if (n > 1500) { printf("%d", n); assert(n < 1500 || i > 0); c[i + 1] = n; return; } c[i] ='
    for body in (sly, sly.replace("assert(n < 1500 || i > 0);", "")):
        verdict = check(exercise, "c[i] =", body, hidden=True, pictures=True)
        assert verdict.correct.hidden and verdict.safe.hidden
        shown = to_html(verdict) + to_text(verdict) + json.dumps(verdict.to_json())
        assert not any(number in shown for number in ("1777", "1,777", "1776", "1,792", "<img"))


def test_a_wrong_signature_is_told_what_the_exercise_passes():
    [finding] = check(ADD, "int n", "size_t n").refusal
    assert "passes a (float32 array), b (float32 array), c (float32 array), n (int32)" in finding.message
    assert "np.uint64" not in finding.message


def test_an_answers_text_stays_text_in_html():
    verdict = check(ADD, "c[i] = a[i] + b[i];", 'c[i] = 0; printf("<i>x</i>"); // <script>alert(1)</script>')
    html = to_html(verdict)
    assert "&lt;script&gt;alert" in html and "&lt;i&gt;x" in html
    assert "<script>alert" not in html and "<i>x" not in html


def test_a_missing_compiler_is_not_a_wrong_answer(monkeypatch):
    def missing():
        raise KernelError([Finding("unsupported", "error", None, "NVRTC was not found.")])

    monkeypatch.setenv("WARPLAB_COMPILER", "nvrtc")
    monkeypatch.setattr("warplab.compiler.nvrtc.compiler.nvrtc_version", missing)
    with pytest.raises(InputError, match="NVRTC was not found"):
        Checker(ADD).check(ADD.solution)


def test_data_depend_on_the_seed_and_on_nothing_else():
    first, again, other = (ADD.case({"n": 9}, seed).args["a"] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def mismatch(value, result):
    found = first_mismatch(Case(grid=1, block=1, args={"x": value}), {0: np.asarray(result)})
    return found and (found.cause, found.index)


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "i4", "u8", "f2", "f4", "f8", "c8"])
def test_no_element_of_poison_passes_for_a_result(dtype):
    raw = np.random.default_rng(0).choice(np.array([0, 1] if dtype == "?" else [0, 0xCD, 0xFF], np.uint8), 4096)
    output = Output(raw.view(dtype), dtype=dtype)
    case = Case(grid=1, block=1, args={"x": output})
    assert first_mismatch(case, {0: output.initial}).wrong.all()


def test_each_kind_of_argument_has_its_own_rule():
    values = np.array([3, 1, 2], np.int32)
    assert mismatch(values, values) is None
    assert mismatch(values, values[::-1]) == ("input", 0)
    assert mismatch(Scratch(values), values * 0) is None
    assert mismatch(Output(values, canonical=np.sort), values[::-1]) is None
    assert mismatch(Output(values, canonical=np.sort), values + 1) == ("wrong", 0)
    partly = Output(values, initial=0, where=[True, True, False])
    assert mismatch(partly, np.array([3, 1, 0], np.int32)) is None
    assert mismatch(partly, values) == ("outside", 2)
    assert mismatch(Output([np.nan, np.inf]), np.array([np.nan, np.inf], np.float32)) is None
