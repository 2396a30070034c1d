"""Grades as CSV: Warplab's own layout, and those that Canvas and Moodle import."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from warplab.classroom.assignment import Assignment, number
from warplab.classroom.grading import Row
from warplab.classroom.labels import folded
from warplab.classroom.roster import Roster
from warplab.english import listing, plural

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def grades(assignment: Assignment, rows: list[Row]) -> str:
    heading = ["student", *(task.id for task in assignment.tasks), "total", "status"]
    lines = ([row.student.name, *map(number, row.points.values()), number(row.total), row.status] for row in rows)
    return _csv([heading, *lines])


def canvas(assignment: Assignment, rows: list[Row], roster: Roster | None) -> str:
    """The gradebook's layout. Canvas knows an assignment that exists by the number after its title."""
    heading = _canvas_heading(assignment, roster) or assignment.title
    table = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading],
        ["Points Possible", "", "", "", "", number(assignment.points)],
    ]
    for row in importable(rows, "canvas"):
        table.append([row.student.name, *_canvas_ids(row), _column(row, "section"), number(row.total)])
    return _csv(table)


def moodle(assignment: Assignment, rows: list[Row], roster: Roster | None) -> str:
    """The offline grading worksheet's layout. With addresses, the gradebook's own CSV import reads it too."""
    table = [["Identifier", "Full name", "Email address", "Grade", "Maximum Grade", "Last modified (grade)"]]
    # Moodle skips a row if its own grade is more than a minute newer than this, and an empty cell is older than any.
    now = datetime.now(UTC).replace(second=0).isoformat(timespec="seconds")
    for row in importable(rows, "moodle"):
        identifier, address = _moodle_ids(row)
        table.append([identifier, row.student.name, address, number(row.total), number(assignment.points), now])
    return _csv(table)


LAYOUTS = {"canvas": canvas, "moodle": moodle}


def importable(rows: list[Row], layout: str) -> list[Row]:
    """A blank total could erase a grade, and a guess at the owner could give it to another student."""
    ids = _canvas_ids if layout == "canvas" else _moodle_ids
    return [row for row in rows if row.total is not None and not row.student.doubts and any(ids(row))]


def warnings(assignment: Assignment, rows: list[Row], roster: Roster | None, layout: str | None) -> Iterator[str]:
    """What the instructor must know before they import."""
    platform = roster.platform if roster else ""
    maximum = _platform_maximum(assignment, roster) if roster else ""
    ours = number(assignment.points)
    if maximum and _as_number(maximum) != assignment.points:
        name = (platform or layout or "the platform").capitalize()
        yield (
            f"The maximum grade is {maximum} in {name}, but {ours} here, and an import never rescales. "
            f"Set it to {ours} there, or change the assignment's points."
        )
    if layout == "moodle" and not maximum:
        yield f"Check that the maximum grade in Moodle is {ours} points, since an import never rescales."
    imported = importable(rows, layout) if layout else []
    if layout == "moodle" and platform != "moodle" and any(row.student.platform == "moodle" for row in imported):
        yield (
            "Each folder's number was taken for a participant's. If groups handed in, it is a group's, and the import "
            "would mark the wrong students: pass the grading worksheet as --roster."
        )
    if layout == "canvas" and platform != "canvas" and any(_has_rosters_id(row) for row in imported):
        yield "The roster's `id` was taken for Canvas's own. If it is not, pass Canvas's gradebook export as --roster."
    if layout and len(imported) < len(rows):
        yield _left_out(rows, len(rows) - len(imported), layout)


def _left_out(rows: list[Row], count: int, layout: str) -> str:
    blank = sum(row.total is None for row in rows)
    doubted = sum(row.total is not None and bool(row.student.doubts) for row in rows)
    reasons = {
        "with no total": blank,
        "whose file may be someone else's": doubted,
        f"with no id on {layout.capitalize()}, which its own list as --roster would give": count - blank - doubted,
    }
    parts = [f"{each} {reason}" for reason, each in reasons.items() if each]
    return f"{layout}-import.csv leaves out {plural(count, 'student')}: {listing(parts)}."


def _platform_maximum(assignment: Assignment, roster: Roster) -> str:
    columns = roster.people[0].columns
    if "identifier" in columns and "scale" in columns:
        return "a scale"
    maxima = (person.columns.get("maximumgrade") for person in roster.people)
    return next(filter(None, maxima), "") or roster.points_possible.get(_canvas_heading(assignment, roster), "")


def _as_number(text: str) -> float | None:
    """A platform writes decimals as its user's language does."""
    match = re.fullmatch(r"([\d.,\s]*?\d)(?:[.,](\d\d?|\d{4,5}))?", text)
    return float(f"{re.sub(r'[^0-9]', '', match[1])}.{match[2] or 0}") if match else None


def _canvas_heading(assignment: Assignment, roster: Roster | None) -> str:
    headings = roster.headings if roster else []
    return next((name for name in headings if folded(re.sub(r"\(\d+\)$", "", name)) == folded(assignment.title)), "")


def _has_rosters_id(row: Row) -> bool:
    return row.student.platform != "canvas" and bool(_column(row, "id"))


def _canvas_ids(row: Row) -> list[str]:
    student = row.student
    own = student.number if student.platform == "canvas" else _column(row, "canvasuserid", "id")
    return [own, _column(row, "sisuserid"), _column(row, "sisloginid", "loginid", "login", "username")]


def _moodle_ids(row: Row) -> list[str]:
    named = f"Participant {row.student.number}" if row.student.platform == "moodle" and row.student.number else ""
    return [_column(row, "identifier") or named, _column(row, "emailaddress", "email")]


def _column(row: Row, *keys: str) -> str:
    columns = row.student.person.columns if row.student.person else {}
    return next(filter(None, map(columns.get, keys)), "")


def _csv(table: Iterable[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in line] for line in table)
    return text.getvalue()
