"""What Canvas and Moodle are given to import, and what the instructor is told first."""

import csv
import json
from datetime import UTC, datetime

import pytest

from warplab.classroom import gradebook
from warplab.classroom.collect import Student
from warplab.classroom.grading import Row
from warplab.classroom.roster import load_roster

WORKSHEET = """\
Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (grade)
Participant 11,Ada L,,Team A,,100.00,-
Participant 12,Bob M,,Team B,,100.00,-
Participant 14,Cy N,,Team B,,100.00,-
Participant 15,Dee O,,Team C,,100.00,-
"""
GRADEBOOK = "Student,ID,Section,Week 8 (76),Week 9 (77)\n    Points Possible,,,50,{}\nAda L,101,A,,\n"


def test_moodle_gets_each_members_own_number_a_fresh_date_and_no_guess(tmp_path, make, warplab, week, clean):
    files = {
        "worksheet.csv": WORKSHEET,
        "in/Team A_12_assignsubmission_file/w.ipynb": clean.replace("+ b[i]", "- b[i]"),
        "in/Team B_11_assignsubmission_file/w.ipynb": clean,
        "in/Dee O Smith.ipynb": clean,
    }
    make.folder(tmp_path, files)
    options = ["--roster", tmp_path / "worksheet.csv", "--layout", "moodle", "--jobs", 1, "--json"]
    started = datetime.now(UTC)
    result = warplab("grade", week, tmp_path / "in", "-o", tmp_path / "out", *options)
    rows = list(csv.DictReader((tmp_path / "out/moodle-import.csv").read_text().splitlines()))
    assert [(row["Identifier"][-2:], row["Grade"]) for row in rows] == [("11", "6"), ("12", "10"), ("14", "10")]
    # Moodle's own test: a grade that it stored before this run must not look more than a minute newer.
    assert all((started - datetime.fromisoformat(row["Last modified (grade)"])).total_seconds() <= 60 for row in rows)
    maximum, left_out = json.loads(result.out)["warnings"]
    assert "100.00 in Moodle, but 10 here" in maximum and "leaves out 1 student: 1 whose file" in left_out
    assert maximum in result.err and "100.00 in Moodle" in (tmp_path / "out/report.html").read_text()
    assert "on the work of Team B" in (tmp_path / "out/feedback/Cy N.html").read_text()


@pytest.mark.parametrize(
    ("roster", "differs"),
    [
        (WORKSHEET.replace("100.00", "10.00"), False),
        (WORKSHEET.replace("100.00", '"10,00"'), False),
        (WORKSHEET.replace("100.00", "10.00000"), False),
        (WORKSHEET.replace("100.00", '"10,000"'), True),
        (WORKSHEET.replace("Maximum Grade", "Scale"), True),
        (GRADEBOOK.format("10.00"), False),
        (GRADEBOOK.format("12.5"), True),
    ],
)
def test_another_maximum_on_the_platform_is_warned_of(tmp_path, make, assignment, roster, differs):
    loaded = load_roster(make.folder(tmp_path, {"r.csv": roster}) / "r.csv")
    warnings = gradebook.warnings(assignment, [], loaded, loaded.platform)
    assert ["never rescales" in warning for warning in warnings] == [True] * differs


def test_without_the_worksheet_neither_the_maximum_nor_the_numbers_are_known(assignment):
    row = Row(Student("The Warps", platform="moodle", number="12"), {}, 10, "ok")
    maximum, numbers = gradebook.warnings(assignment, [row], None, "moodle")
    assert "never rescales" in maximum and "wrong students" in numbers
