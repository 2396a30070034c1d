"""The two kinds of page: a student's feedback, and the class report. Each is one file that needs no other."""

import functools
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from warplab.classroom.assignment import Assignment, Task, number
from warplab.classroom.mistakes import Mistake
from warplab.classroom.scoring import Mark, total
from warplab.exercises import display

if TYPE_CHECKING:
    from warplab.classroom.collect import Student
    from warplab.classroom.grading import Row

TEMPLATES = Path(__file__).parent / "templates"
RESULTS_FORMAT = 2  # of the whole folder: grades.csv has no place for it that a spreadsheet would not show
GENERATOR = '<meta name="generator" content="Warplab">'
BINS = 10
COMMONEST = 12
LISTED_LINES = 500


def feedback(assignment: Assignment, student: "Student", marks: list[Mark], doubts: list[str]) -> str:
    return render(
        "feedback.html",
        assignment=assignment,
        student=student,
        marks=marks,
        total=total(marks),
        doubts=doubts,
        verdict_html=functools.partial(display.to_html, heading=False, style=False),
        verdict_style=display.stylesheet(),
        listed_lines=LISTED_LINES,
    )


def report(assignment: Assignment, rows: "list[Row]", ignored: list[str], warnings: list[str]) -> str:
    totals = [row.total for row in rows if row.total is not None]
    return render(
        "report.html",
        assignment=assignment,
        rows=rows,
        totals=totals,
        mean=statistics.fmean(totals) if totals else None,
        median=statistics.median(totals) if totals else None,
        bins=histogram(totals, assignment.points),
        exercises=[_summary(task, rows) for task in assignment.tasks],
        mistakes=commonest_mistakes(rows),
        flagged=[row for row in rows if row.status != "ok"],
        ignored=ignored,
        warnings=warnings,
        compiler=max(row.compiler for row in rows),
    )


def page_names(names: Iterable[str]) -> Iterator[str]:
    """For each student, a file's name that any file system takes, and keeps apart from the others."""
    taken = set()
    for student in names:
        stem = name = re.sub(r"[^\w.@ -]+", "_", student)[:50].strip(" .") or "student"
        number = 1
        while name.casefold() in taken:
            name = f"{stem}_{(number := number + 1)}"
        taken.add(name.casefold())
        yield f"{name}.html"


def histogram(totals: list[float], points: float) -> list[tuple[str, int]]:
    """Students in each tenth of the points, then those with full marks."""
    counts = Counter(int(round(BINS * total / points, 6)) if points else BINS for total in totals)
    labels = [f"{100 * step // BINS}–{100 * (step + 1) // BINS - 1}" for step in range(BINS)]
    return [(label, counts[step]) for step, label in enumerate([*labels, "100"])]


def commonest_mistakes(rows: "list[Row]") -> list[tuple[int, Mistake]]:
    """How many students made each, with the clearest example of it."""
    groups: dict[tuple[str, str], list[Mistake]] = defaultdict(list)
    for row in rows:
        for mistake in row.mistakes:
            groups[mistake.exercise, mistake.title].append(mistake)
    ranked = sorted(groups.values(), key=len, reverse=True)[:COMMONEST]
    return [(len(group), min(group, key=lambda mistake: (mistake.hidden, not mistake.code))) for group in ranked]


def _summary(task: Task, rows: "list[Row]") -> dict[str, Any]:
    points = [value for row in rows if (value := row.points[task.id]) is not None]
    outcomes = Counter(row.outcomes[task.id] for row in rows if row.points[task.id] is not None)
    return {"task": task, "mean": statistics.fmean(points) if points else None, "outcomes": outcomes.most_common()}


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(generator=GENERATOR, results_format=RESULTS_FORMAT, **values)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["points"] = number
    return environment
