"""Files that instructors and students hold from the first release. They must go on working, so never renew them."""

import json
from pathlib import Path

import pytest

from warplab.exercises import bundle, register
from warplab.exercises.checker import Checker
from warplab.exercises.folder import load_folder
from warplab.exercises.verify import verify
from warplab.inputs.errors import InputError

FIXTURES = Path(__file__).parent / "fixtures"
RELU = load_folder(FIXTURES / "format-1")

SERIAL = RELU.solution.replace("if (i < n)", "if (i == 0) for (; i < n; ++i)")


def keys(value, path=""):
    if isinstance(value, dict):
        return {path}.union(*(keys(item, f"{path}.{key}") for key, item in value.items()))
    return {path}.union(*(keys(item, path) for item in value)) if isinstance(value, list) else {path}


def test_a_folder_in_format_1_is_verified():
    assert [proof.problem for proof in verify(RELU)] == [""] * 6


def test_an_exercise_packed_in_format_1_checks_answers_and_holds_no_secret():
    register((FIXTURES / "packed-1.txt").read_text())
    exercise = bundle.find_registered("format-1")
    assert (exercise.solution, exercise.hidden, exercise.samples) == ("", [], [])
    assert Checker(exercise).check(RELU.solution).passed


def test_a_damaged_pack_is_named():
    with pytest.raises(InputError, match="text was changed"):
        register(bundle.pack(RELU)[:-9])


def test_an_exercise_packed_in_format_2_tells_a_serial_answer_without_its_solution():
    register((FIXTURES / "packed-2.txt").read_text())
    exercise = bundle.find_registered("format-1")
    assert (exercise.solution, exercise.hidden, exercise.samples) == ("", [], [])
    assert Checker(exercise).check(RELU.solution).parallel.passed
    assert Checker(exercise).check(SERIAL).parallel.failed


def test_format_1_holds_too_little_to_judge_the_spread_of_work():
    register((FIXTURES / "packed-1.txt").read_text())
    assert Checker(bundle.find_registered("format-1")).check(SERIAL).parallel.outcome == "not judged"


@pytest.mark.parametrize("version", [1, 2])
def test_a_verdict_keeps_every_key_of_each_format(version):
    kept = json.loads((FIXTURES / f"verdict-{version}.json").read_text())
    now = Checker(RELU).check(RELU.solution.replace("i < n", "i <= n")).to_json()
    assert keys(kept) <= keys(now)
    assert (now["format"], now["status"]) == (2, kept["status"])
