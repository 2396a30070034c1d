"""Earlier grades are replaced together or not at all, and nothing else is touched."""

from pathlib import Path

import pytest

from warplab.classroom.output import check_apart, replacing
from warplab.classroom.pages import GENERATOR
from warplab.inputs.errors import InputError

EARLIER = {"grades.csv": "old", "canvas-import.csv": "old", "feedback/gone.html": GENERATOR}
NEW = {"grades.csv": "new", "report.html": "new", "feedback/here.html": GENERATOR}
OWN = {"notes.txt": "mine", "feedback/remarks.txt": "mine"}


def test_a_new_run_replaces_all_results_and_keeps_the_instructors_files(tmp_path, make, snapshot):
    with replacing(make.folder(tmp_path / "out", EARLIER | OWN)) as staging:
        make.folder(staging, NEW)
    assert snapshot(tmp_path / "out") == snapshot(make.folder(tmp_path / "expected", NEW | OWN))


@pytest.mark.parametrize("moves", range(6))
def test_an_interruption_at_any_step_leaves_the_earlier_results(tmp_path, make, snapshot, monkeypatch, moves):
    before = snapshot(make.folder(tmp_path, EARLIER | OWN))
    rename, calls = Path.rename, iter(range(100))

    def interrupted(source, target):
        if next(calls) == moves:
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path) as staging:
        make.folder(staging, NEW)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("output", "submissions"), [("in", "in"), ("in/student-01", "in"), (".", "feedback"), ("week.toml", "in")]
)
def test_results_may_not_go_where_they_would_harm_the_submissions(tmp_path, make, output, submissions):
    make.folder(tmp_path, {"in/student-01/w.ipynb": "", "feedback/student-01.ipynb": "", "week.toml": ""})
    with pytest.raises(InputError, match=r"Name a(nother)? folder"):
        check_apart(tmp_path / output, tmp_path / submissions)
