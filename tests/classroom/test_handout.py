import json
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from warplab.classroom.assignment import load_assignment
from warplab.exercises import bundle

OWN = Path(__file__).parent / "fixtures" / "format-1.toml"


@pytest.fixture
def handout(tmp_path, warplab):
    result = warplab("assign", OWN, "-o", tmp_path / "handout", "--json")
    return Path(json.loads(result.out)["notebook"])


def test_it_holds_starters_and_no_secret(handout):
    notebook = nbformat.read(handout, as_version=4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    for task in load_assignment(OWN).tasks:
        exercise = task.exercise
        assert exercise.statement in text and f"%%exercise {task.id}\n{exercise.starter.rstrip()}" in text
        withheld = set(exercise.solution.splitlines()) - set(exercise.starter.splitlines())
        assert not [line for line in withheld if len(line.strip()) > 12 and line in text]
    assert "n = 777" not in text
    exec(notebook.cells[3].source)
    packed = bundle.find_registered("format-1")
    assert (packed.solution, packed.hidden, packed.samples) == ("", [], [])


def test_a_student_runs_it_answers_and_is_graded(handout, tmp_path, warplab, grades_in):
    notebook = nbformat.read(handout, as_version=4)
    notebook.cells[-1].source = f"# mine\n%%exercise format-1\n{load_assignment(OWN).tasks[1].exercise.solution}"
    notebook.cells[2].source = notebook.cells[2].source.replace('""', '"student-01"')
    NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": handout.parent}}).execute()
    shown = [output.data["text/plain"] for cell in notebook.cells for output in cell.get("outputs", [])]
    assert shown[0].startswith("block-sum: not attempted") and shown[-1].startswith("format-1: passed")

    nbformat.write(notebook, handout.with_name("format-1 (1).ipynb"))
    assert warplab("grade", OWN, handout.parent, "-o", tmp_path / "graded", "--jobs", 1).status == 0
    grades = grades_in(tmp_path / "graded")
    assert grades.pop("format-1")["status"].startswith("review: format-1.ipynb is named after no student")
    assert grades == {"student-01": {"block-sum": "0", "format-1": "2.5", "total": "2.5", "status": "ok"}}


def test_an_edited_handout_is_not_overwritten(handout, warplab):
    assert warplab("assign", OWN, "-o", handout.parent).status == 0
    handout.write_text(edited := handout.read_text().replace("Work alone.", "Work in pairs."))
    assert warplab("assign", OWN, "-o", handout.parent).status == 2
    assert handout.read_text() == edited


def test_it_installs_warplab_from_the_published_site(tmp_path, warplab, week, monkeypatch):
    monkeypatch.setenv("WARPLAB_SITE_URL", "https://example.edu/cuda")
    warplab("assign", week, "-o", tmp_path)
    assert "https://example.edu/cuda/wheels/warplab-" in (tmp_path / "week-09.ipynb").read_text()
