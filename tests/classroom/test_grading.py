"""One class with every kind of student, graded by the command."""

import csv
import json
import re
from types import SimpleNamespace

import pytest

from warplab.exercises.folder import find

ADD, SUM, TURN = (find(name).solution for name in ("vector-add", "block-sum", "transpose"))
HIDDEN_SIZE = 1237
SECRET = "the_exam_answers"
MARKUP = "</pre></script><img src=x onerror=alert(1)>"
FORMULA = "=1+1<img src=x onerror=alert(1)>"
WEEK = f"""\
title = "Week <b>9</b>"
[[exercise]]
id = "vector-add"
points = 2
hidden = [{{ n = {HIDDEN_SIZE} }}]
[[exercise]]
id = "block-sum"
points = 8
[[exercise]]
id = "transpose"
points = 10
"""
TELLTALE = ADD.replace("if (i < n) {", 'if (!i) printf("n is %d\\n", n); if (i < n + (n > 1200)) {')
RACY = SUM.replace("__syncthreads();  // this level is done", "").replace(";\n", f";  // {MARKUP}\n")
ANSWERS = {
    "right": {"vector-add": ADD, "block-sum": SUM, "transpose": TURN},
    "lucky": {"block-sum": RACY, "transpose": TURN.replace("[33]", "[32]")},
    FORMULA: {"vector-add": ADD.replace("+ b[i]", "- b[i]"), "block-sum": RACY, "transpose": TURN.replace(";", "", 1)},
    "endless": {"vector-add": ADD.replace("if (i", "while (i"), "block-sum": SUM},
    "prying": {"vector-add": TELLTALE, "block-sum": f'#include "SECRET_FILE"\n{SUM}'},
    "exotic": {"vector-add": ADD.replace("{\n", "{\nc = (float*)malloc(4 * n);\n", 1)},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, make, warplab, grades_in, snapshot):
    root = tmp_path_factory.mktemp("class")
    python = f"open({str(root / 'ran')!r}, 'w')"
    files = {"week.toml": WEEK, "secret.h": f"{SECRET} is no C++", "in/damaged.ipynb": '{"cells": ['}
    for name, answers in ANSWERS.items():
        notebook = make.notebook(python, *(f"%%exercise {id}\n{source}" for id, source in answers.items()))
        files[f"in/{name}.ipynb"] = notebook.replace("SECRET_FILE", str(root / "secret.h"))
    files["in/right/numpy.py"] = python
    names = [*ANSWERS, "damaged", "absent"]
    files["roster.csv"] = "Student,ID,Section,Week <b>9</b> (55)\n" + "".join(
        f"{name},{number},A,\n" for number, name in enumerate(names, 101)
    )
    make.folder(root, files)
    before = snapshot(root / "in")

    def grade(out, *options):
        arguments = [root / "week.toml", root / "in", "--roster", root / "roster.csv", "--layout", "canvas"]
        result = warplab("grade", *arguments, "-o", root / out, *options)
        assert result.status == 0, result.err
        return result

    result = grade("out", "--jobs", 2)
    pages = {path.stem: path.read_text() for path in (root / "out" / "feedback").iterdir()}
    rows = grades_in(root / "out")
    return SimpleNamespace(root=root, before=before, grade=grade, result=result, rows=rows, pages=pages)


def test_each_student_has_the_points_that_the_rules_give(graded):
    assert {name: [*row.values()][:4] for name, row in graded.rows.items()} == {
        "right": ["2", "8", "10", "20"],
        "lucky": ["0", "5", "8", "13"],
        f"'{FORMULA}": ["0", "5", "0", "5"],
        "endless": ["0", "8", "0", "8"],
        "prying": ["1.25", "0", "0", "1.25"],
        "exotic": ["0", "0", "0", "0"],
        "damaged": ["", "", "", ""],
        "absent": ["", "", "", ""],
    }
    assert list(graded.rows["right"]) == ["vector-add", "block-sum", "transpose", "total", "status"]


def test_rows_that_need_a_look_say_why_and_are_printed(graded):
    flagged = {name: row["status"] for name, row in graded.rows.items() if row["status"] != "ok"}
    assert flagged == {
        "absent": "missing: no submission",
        "damaged": "unreadable: damaged.ipynb is cut short or damaged: it is not valid JSON (at line 1)",
        "exotic": "review: vector-add is beyond what the simulator runs",
    }
    assert all(f"{name}: {status}" in graded.result.out for name, status in flagged.items())
    assert "Grading" in graded.result.err


def test_no_python_ran_and_no_submission_changed(graded, snapshot):
    assert not (graded.root / "ran").exists()
    assert snapshot(graded.root / "in") == graded.before


def test_the_same_input_gives_the_same_files_with_any_number_of_workers(graded, snapshot):
    printed = json.loads(graded.grade("again", "--jobs", 1, "--json").out)
    assert snapshot(graded.root / "again") == snapshot(graded.root / "out")
    assert f"Compiled by {printed['compiler']}," in (graded.root / "out" / "report.html").read_text()
    assert [student["total"] for student in printed["students"]] == [5, None, None, 8, 0, 13, 1.25, 20]


def test_feedback_shows_findings_and_pictures(graded):
    page = graded.pages["lucky"]
    assert "Race, line" in page and "bank conflicts" in page and page.count("Picture: ") == 2
    assert "correct 5 of 5, safe 0 of 3." in " ".join(page.split())


def test_nothing_gives_away_a_hidden_launch_or_a_file_of_the_graders(graded, snapshot):
    assert "a hidden launch" in graded.pages["prying"] and "is refused" in graded.pages["prying"]
    assert not re.search(rf"\b({HIDDEN_SIZE}|{HIDDEN_SIZE:,}|{HIDDEN_SIZE - 1})\b", graded.pages["prying"])
    assert not any(SECRET.encode() in data for data in snapshot(graded.root / "out").values())


def test_the_report_starts_with_the_commonest_mistake(graded):
    report = (graded.root / "out" / "report.html").read_text()
    assert re.findall(r"<b>([^<]*)</b> in (\S+): (\d+) student", report)[0] == ("A race", "block-sum", "2")
    assert re.findall(r"<li><span>(\d*)</span>", report) == ["2", "", "1", "", "1", "", "1", "", "", "", "1"]


def test_canvas_gets_its_own_columns_and_no_blank_grade(graded):
    table = list(csv.reader((graded.root / "out" / "canvas-import.csv").read_text().splitlines()))
    assert table[0] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week <b>9</b> (55)"]
    assert table[1] == ["Points Possible", "", "", "", "", "20"]
    assert table[-1] == ["right", "101", "", "", "A", "20"] and len(table) == 8
    assert "leaves out 2 students" in graded.result.err


def test_pages_stand_alone_fit_a_phone_and_show_a_students_markup_as_text(graded, chromium):
    page = chromium.new_page(viewport={"width": 390, "height": 800})
    troubles = []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url[:80]))
    texts = []
    for path in (graded.root / "out").rglob("*.html"):
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert page.inner_text("h1") == "Week <b>9</b>"
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name
        texts.append(page.inner_text("main"))
    assert not [trouble for trouble in troubles if not str(trouble).startswith("data:")]
    assert sum(MARKUP in text for text in texts) == 3 and sum(FORMULA in text for text in texts) == 2


def test_moodle_gets_its_worksheet_and_a_slow_starter_earns_nothing_for_a_token_edit(tmp_path, make, warplab):
    exercise = find("swap-channels")
    files = {
        "week.toml": 'title = "Week 6"\n[[exercise]]\nid = "swap-channels"\npoints = 5',
        "in/Student 01_11_assignsubmission_file_/a.cu": exercise.solution,
        "in/Student 02_12_assignsubmission_file_/a.cu": f"{exercise.starter};",
    }
    make.folder(tmp_path, files)
    warplab("grade", tmp_path / "week.toml", tmp_path / "in", "-o", tmp_path, "--layout", "moodle", "--jobs", 1)
    assert [line.rpartition(",")[0] for line in (tmp_path / "moodle-import.csv").read_text().splitlines()] == [
        "Identifier,Full name,Email address,Grade,Maximum Grade",
        "Participant 11,Student 01,,5,5",
        "Participant 12,Student 02,,0,5",
    ]


def test_a_hidden_launch_that_the_solution_fails_stops_the_grading(tmp_path, make, warplab, clean):
    week = 'title = "W"\n[[exercise]]\nid = "vector-add"\npoints = 1\nhidden = [{ n = 9, block = 2048 }]'
    make.folder(tmp_path, {"week.toml": week, "in/student-01.ipynb": clean, "out/grades.csv": "earlier"})
    result = warplab("grade", tmp_path / "week.toml", tmp_path / "in", "-o", tmp_path / "out")
    assert result.status == 2 and "the solution of vector-add does not pass" in result.err
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["earlier"]
