"""The name that a student wrote is found however the file was saved, and nothing else is taken for one."""

import json
from dataclasses import replace
from pathlib import PurePosixPath

import pytest

from warplab.classroom.answers import read_work
from warplab.classroom.files import File
from warplab.classroom.signature import NAME_CELL, signatures

NAME = "Zoë O'Neil"
FILLED = NAME_CELL.replace('""', f'"{NAME}"')
KERNEL = 'extern "C" __global__ void k() {\n// name: inside\n}'
EXPORTED = {"format": 1, "kind": "warplab-answers", "student": {"name": NAME, "id": ""}, "answers": {}}


def as_files(name, content):
    return [File(PurePosixPath(name), lambda: content if isinstance(content, bytes) else content.encode())]


@pytest.mark.parametrize(
    "line",
    [
        FILLED,
        f"student_name={NAME}",
        f"student_name = “ {NAME} ”",
        f'student_name = ""{NAME}  # @param',
        f"# Name: {NAME}",
    ],
)
def test_it_is_read_however_it_was_typed(make, assignment, line):
    assert signatures(as_files("w.ipynb", make.notebook(line)), assignment) == [NAME]


def test_it_is_read_from_every_kind_of_file(make, assignment):
    files = {
        "colab.py": f'"""# Week 9"""\n\n{FILLED}\n\n# %%exercise vector-add\n# {KERNEL[:30]}',
        "w.cu": f"/* Student name: {NAME} */\n{KERNEL}",
        "markdown.ipynb": make.notebook(f"# Week 9\n\n**Name:** {NAME}", kind="markdown"),
        "w.zip": make.zip({"w.ipynb": make.notebook(FILLED).encode("utf-16")}),
        "answers.warplab.json": json.dumps(EXPORTED),
    }
    for name, content in files.items():
        assert signatures(as_files(name, content), assignment) == [NAME], name


@pytest.mark.parametrize("cell", [NAME_CELL, "Name: ______", "Name: as on your card", KERNEL, 'name = "vector_add"'])
def test_blanks_instructions_and_code_are_no_name(make, assignment, cell):
    instructed = replace(assignment, instructions="Name: as on your card")
    assert signatures(as_files("w.ipynb", make.notebook(cell)), instructed) == []


def test_a_pages_answers_are_read_from_their_source_alone(assignment):
    add = assignment.tasks[0].exercise.solution
    answers = {"vector-add": {"source": add, "passed": None}, "transpose": {"source": "x", "passed": None}}
    answers["block-sum"] = {"source": assignment.tasks[1].exercise.starter, "passed": "something else"}
    work = read_work(as_files("a.warplab.json", json.dumps({**EXPORTED, "answers": answers})), assignment)
    assert {name: answer.source for name, answer in work.answers.items()} == {"vector-add": add}
    assert not work.doubts


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": 2}, "upgrade Warplab"),
        ({"answers": []}, "damaged"),
        ({"answers": {"a": {"source": [1]}}}, "damaged"),
    ],
)
def test_a_pages_answers_that_cannot_be_read_say_why(assignment, change, reason):
    work = read_work(as_files("a.warplab.json", json.dumps({**EXPORTED, **change})), assignment)
    assert reason in work.undecided["vector-add"]
