"""Earlier grades are replaced together or not at all, and nothing else is touched."""

import subprocess
import sys
from pathlib import Path

import pytest

from warplab.classroom.output import MANIFEST, check_apart, replacing
from warplab.classroom.pages import GENERATOR
from warplab.inputs.errors import InputError

EARLIER = {"grades.csv": "old", "canvas-import.csv": "old", "feedback/gone.html": GENERATOR}
NEW = {"grades.csv": "new", "report.html": "new", "feedback/here.html": GENERATOR}
OWN = {"notes.txt": "mine", "feedback/remarks.txt": "mine"}


@pytest.fixture
def write(tmp_path, make):
    def run(files):
        with replacing(tmp_path) as results:
            make.folder(results.folder, files)
        return [path.name for path in results.kept]

    return run


@pytest.fixture
def texts(tmp_path, snapshot):
    return lambda: {str(path): data.decode() for path, data in snapshot(tmp_path).items() if path.name != MANIFEST}


def test_a_new_run_replaces_all_results_and_keeps_the_instructors_files(tmp_path, make, write, texts):
    write(EARLIER)
    make.folder(tmp_path, OWN)
    assert write(NEW) == write(NEW) == []
    assert texts() == NEW | OWN


@pytest.mark.parametrize("name", [*EARLIER, "report.html", "feedback/here.html"])
def test_an_edit_to_any_file_survives_every_later_run(tmp_path, write, texts, name):
    for number in (1, 2):
        write(NEW | EARLIER)
        (tmp_path / name).write_text(f"{GENERATOR} Come to office hours, {number}.")
        assert write(NEW) == [f"earlier-{number}"]
    assert texts() == NEW | {f"earlier-{n}/{name}": f"{GENERATOR} Come to office hours, {n}." for n in (1, 2)}


def test_an_edit_made_while_the_grading_runs_is_kept_too(tmp_path, make, write, texts):
    write(EARLIER)
    with replacing(tmp_path) as results:
        make.folder(results.folder, NEW)
        (tmp_path / "grades.csv").write_text("edited")
    assert texts() == NEW | {"earlier-1/grades.csv": "edited"}


KILLED = """
import os, pathlib, sys
from warplab.classroom.output import replacing
rename, calls = pathlib.Path.rename, iter(range(100))
pathlib.Path.rename = lambda *paths: os._exit(9) if next(calls) == int(sys.argv[2]) else rename(*paths)
with replacing(pathlib.Path(sys.argv[1])) as results:
    (results.folder / "grades.csv").write_text("killed")
"""


@pytest.mark.parametrize("moves", [0, 2, 5])
def test_the_next_run_clears_up_after_a_killed_one_and_loses_nothing(tmp_path, make, write, texts, moves):
    write(EARLIER)
    make.folder(tmp_path, {**OWN, "grades.csv": "edited"})
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, str(moves)]).returncode == 9
    assert list(tmp_path.glob(".grading-*"))
    write(NEW)
    assert not list(tmp_path.glob(".grading-*"))
    assert NEW.items() <= texts().items() and "edited" in texts().values()
    assert any(name.endswith("remarks.txt") for name in texts())


def test_a_run_that_is_still_going_is_left_alone(tmp_path, make, write, texts):
    with replacing(tmp_path) as results:
        make.folder(results.folder, NEW)
        with pytest.raises(InputError, match="another run is writing"):
            write(EARLIER)
    assert texts() == NEW


def test_results_of_a_newer_format_are_not_replaced(tmp_path, write):
    (tmp_path / MANIFEST).write_text('{"format": 99}')
    with pytest.raises(InputError, match="newer Warplab"):
        write(NEW)


@pytest.mark.parametrize("moves", range(8))
def test_an_interruption_at_any_step_leaves_the_earlier_results(tmp_path, make, snapshot, monkeypatch, moves):
    before = snapshot(make.folder(tmp_path, EARLIER | OWN))
    rename, calls = Path.rename, iter(range(100))

    def interrupted(source, target):
        if next(calls) == moves:
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path) as results:
        make.folder(results.folder, NEW)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("output", "submissions"), [("in", "in"), ("in/student-01", "in"), (".", "feedback"), ("week.toml", "in")]
)
def test_results_may_not_go_where_they_would_harm_the_submissions(tmp_path, make, output, submissions):
    make.folder(tmp_path, {"in/student-01/w.ipynb": "", "feedback/student-01.ipynb": "", "week.toml": ""})
    with pytest.raises(InputError, match=r"Name a(nother)? folder"):
        check_apart(tmp_path / output, tmp_path / submissions)
