"""A small assignment, and ways to write what students hand in."""

import contextlib
import csv
import io
import json
import zipfile
from types import SimpleNamespace

import pytest

from warplab.classroom.answers import read_work
from warplab.classroom.assignment import load_assignment
from warplab.classroom.collect import collect
from warplab.classroom.grading import MISSING, status_of
from warplab.classroom.roster import load_roster
from warplab.cli import main

WEEK = """\
title = "Week 9"
[[exercise]]
id = "vector-add"
points = 4
[[exercise]]
id = "block-sum"
points = 6
"""


class Make:
    @staticmethod
    def notebook(*sources, kind="code"):
        cells = [{"cell_type": kind, "metadata": {}, "source": source.splitlines(True)} for source in sources]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, ensure_ascii=False)

    @staticmethod
    def zip(files, method=zipfile.ZIP_DEFLATED):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return data.getvalue()

    @staticmethod
    def folder(folder, files):
        """A name that ends in a slash is an empty folder."""
        for name, content in files.items():
            path = folder / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder


@pytest.fixture(scope="session")
def make():
    return Make


@pytest.fixture(scope="session")
def week(tmp_path_factory):
    return Make.folder(tmp_path_factory.mktemp("week"), {"week-09.toml": WEEK}) / "week-09.toml"


@pytest.fixture(scope="session")
def assignment(week):
    return load_assignment(week)


@pytest.fixture(scope="session")
def clean(assignment):
    """A notebook with full marks."""
    return Make.notebook(*(f"%%exercise {task.id}\n{task.exercise.solution}" for task in assignment.tasks))


@pytest.fixture
def owners(tmp_path_factory, assignment):
    """Collects notebooks with different answers. Give their paths, or a dict from each to the name written inside."""

    def of(paths, roster=None, **options):
        root, files = tmp_path_factory.mktemp("owners"), {"roster.csv": roster or ""}
        for number, path in enumerate(paths):
            written = paths[path] if isinstance(paths, dict) else ""
            answer = assignment.tasks[0].exercise.solution.replace("b[i]", f"b[i] + {number}")
            files[f"in/{path}"] = Make.notebook(f'student_name = "{written}"', f"%%exercise vector-add\n{answer}")
        Make.folder(root, files)
        found = collect(root / "in", assignment, roster and load_roster(root / "roster.csv"), **options)
        status = {
            each.name: status_of(read_work(each.files, assignment), each.doubts) if each.files else MISSING
            for each in found.students
        }
        assert len(status) == len(found.students)
        held = {each.name: [str(file.path) for file in each.files] for each in found.students}
        assert {path for each in held.values() for path in each} == set(paths)
        released = {name: held[name][0] for name in status if status[name] == "ok"}
        return SimpleNamespace(status=status, held=held, released=released, warnings=found.warnings)

    return of


@pytest.fixture(scope="session")
def warplab():
    def run(*arguments):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = main(list(map(str, arguments)))
        return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())

    return run


@pytest.fixture(scope="session")
def grades_in():
    def read(folder):
        with (folder / "grades.csv").open(encoding="utf-8", newline="") as file:
            return {row.pop("student"): row for row in csv.DictReader(file)}

    return read


@pytest.fixture(scope="session")
def snapshot():
    return lambda folder: {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
