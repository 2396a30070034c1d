"""What a class handed in, and what it was given, with each release."""

import json
import shutil
from pathlib import Path

from warplab.classroom.answers import read_work
from warplab.classroom.collect import collect

KEPT = Path(__file__).parent / "fixtures"


def test_a_notebook_of_format_1_gets_the_same_grades_and_results_of_format_1_are_kept(warplab, tmp_path, snapshot):
    results = shutil.copytree(KEPT / "results-1", tmp_path / "results")
    run = warplab("grade", KEPT / "format-1.toml", KEPT / "handed-in-1", "-o", results)
    assert (results / "grades.csv").read_text() == (KEPT / "results-1" / "grades.csv").read_text()
    [page] = (results / "feedback").iterdir()
    assert '<meta name="warplab-format" content="2">' in page.read_text()
    # Nothing says whether they were edited, so whatever the run changed is set aside.
    assert snapshot(results / "earlier-1" / "feedback") == snapshot(KEPT / "results-1" / "feedback")
    assert "earlier-1" in run.err


def test_a_notebook_of_format_2_is_known_by_its_name_cell_and_replaces_results_of_format_2(warplab, tmp_path):
    results = shutil.copytree(KEPT / "results-2", tmp_path / "results")
    assert warplab("grade", KEPT / "format-1.toml", KEPT / "handed-in-2", "-o", results).status == 0
    assert (results / "grades.csv").read_text() == (KEPT / "results-2" / "grades.csv").read_text()
    assert not list(results.glob("earlier-*"))


def test_answers_that_a_page_exported_in_format_1_are_read_with_their_students_name(repo, tmp_path, assignment):
    sample = repo / "tests/page/fixtures/answers_1.warplab.json"
    exported = json.loads(sample.read_text(encoding="utf-8"))
    [student] = collect(Path(shutil.copy(sample, tmp_path / "answers.warplab.json")), assignment).students
    assert student.name.startswith(exported["student"]["name"]) and not student.doubts
    answer = read_work(student.files, assignment).answers["vector-add"]
    assert answer.source == exported["answers"]["vector-add"]["source"]
