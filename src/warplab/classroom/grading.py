"""Grades a class on all cores. Each student's page is written at once, and only a short row is kept."""

import queue
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from warplab.classroom import pages
from warplab.classroom.answers import Work, read_work
from warplab.classroom.assignment import Assignment
from warplab.classroom.collect import Student
from warplab.classroom.files import File
from warplab.classroom.mistakes import Mistake, mistakes_in
from warplab.classroom.scoring import Scorer, total
from warplab.classroom.worker import Caps, Worker

MISSING = "missing: no submission"


@dataclass(frozen=True)
class Row:
    student: Student
    points: dict[str, float | None]  # by exercise
    total: float | None
    status: str
    page: str = ""  # the file in feedback/
    outcomes: dict[str, str] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)
    compiler: str = ""  # its name and version


def grade_class(assignment: Assignment, students: list[Student], feedback: Path, caps: Caps, jobs: int) -> list[Row]:
    teams: dict[tuple[File, ...], list[tuple[Student, Path]]] = defaultdict(list)
    for student, page in zip(students, pages.page_names(student.name for student in students), strict=True):
        teams[tuple(student.files)].append((student, feedback / page))
    count = max(1, min(jobs, sum(map(bool, teams))))
    workers = [Worker(assignment, caps, pictures=True) for _ in range(count)]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def grade(team: list[tuple[Student, Path]]) -> list[Row]:
        worker = idle.get()
        try:
            return _grade_team(team, scorer, worker)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        scorer = Scorer(assignment, workers[0])
        graded = (row for rows in threads.map(grade, teams.values()) for row in rows)
        progress = tqdm(graded, total=len(students), desc="Grading", unit=" students", leave=False, mininterval=0.5)
        rows = {id(row.student): row for row in progress}
        return [rows[id(student)] for student in students]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
        threads.shutdown()


def status_of(work: Work, doubts: list[str]) -> str:
    """Its first word is ok, review, duplicate or unreadable."""
    reviews = (f"review: {doubt}" for doubt in (*doubts, *work.doubts))
    return "; ".join([*dict.fromkeys(work.undecided.values()), *reviews]) or "ok"


def _grade_team(team: list[tuple[Student, Path]], scorer: Scorer, worker: Worker) -> list[Row]:
    """Students who share their files, each with the place for their page."""
    assignment, files = scorer.assignment, team[0][0].files
    if not files:
        return [Row(student, {task.id: None for task in assignment.tasks}, None, MISSING) for student, _ in team]
    work = read_work(files, assignment)
    marks = scorer.marks(work, worker)
    points, outcomes = {mark.task.id: mark.points for mark in marks}, {mark.task.id: mark.status for mark in marks}
    mistakes = [mistake for mark in marks if mark.verdict for mistake in mistakes_in(mark.verdict)]
    rows = []
    for student, page in team:
        page.write_text(pages.feedback(assignment, student, marks, work.doubts), encoding="utf-8")
        status = status_of(work, [*student.doubts, *(mark.doubt for mark in marks if mark.doubt)])
        rows.append(Row(student, points, total(marks), status, page.name, outcomes, mistakes, scorer.compiler))
    return rows
