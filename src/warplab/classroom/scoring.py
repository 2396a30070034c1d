"""From verdicts to points."""

import math
from collections.abc import Set
from dataclasses import dataclass, field

from warplab.classroom.answers import Answer, Work
from warplab.classroom.assignment import Assignment, Task
from warplab.classroom.worker import Stopped, Worker
from warplab.exercises.display import to_text
from warplab.exercises.verdict import Verdict
from warplab.inputs.errors import InputError


@dataclass(frozen=True)
class Mark:
    """One student's result for one exercise."""

    task: Task
    points: float | None  # None where no grade can be given
    status: str
    answer: Answer | None = None
    verdict: Verdict | None = None
    notes: list[str] = field(default_factory=list)  # for the student
    doubt: str = ""  # for the instructor
    met: Set[str] = frozenset()  # the criteria that earned points


class Scorer:
    def __init__(self, assignment: Assignment, worker: Worker) -> None:
        """Tries each solution first, so that a fault of the assignment or the machine is never a class of zeros."""
        self.assignment = assignment
        self.compiler = ""  # its name and version
        self._free: dict[str, set[str]] = {}
        for task in assignment.tasks:
            try:
                solution = worker.check(task.id, task.exercise.solution)
                self._free[task.id] = _met(worker.check(task.id, task.exercise.starter))
            except Stopped as stop:
                raise InputError(
                    f"nothing was graded, since the solution or the starter of {task.id} {stop}."
                ) from None
            self.compiler = solution.compiler
            if not solution.passed:
                raise InputError(
                    f"nothing was graded, since the solution of {task.id} does not pass. Check `hidden` and `seed`.\n"
                    + to_text(solution)
                )

    def marks(self, work: Work, worker: Worker) -> list[Mark]:
        return [self._mark(task, work, worker) for task in self.assignment.tasks]

    def _mark(self, task: Task, work: Work, worker: Worker) -> Mark:
        if task.id in work.undecided:
            return Mark(task, None, "not graded", notes=[f"Not graded ({work.undecided[task.id]})."])
        answer = work.answers.get(task.id)
        if answer is None:
            return Mark(task, 0, "not attempted", notes=["No answer was found that differs from the starter."])
        notes = [answer.note] if answer.note else []
        try:
            verdict = worker.check(task.id, answer.source)
        except Stopped as stop:
            notes.append(f"This answer {stop}. It is marked for your instructor to look at.")
            return Mark(task, 0, "stopped", answer, notes=notes, doubt=f"{task.id} {stop}")
        met = _met(verdict)
        if verdict.correct.passed and not verdict.passed and met <= self._free[task.id]:
            notes.append("This answer meets no criterion that the starter does not, so it earns no points.")
            met = set()
        points = points_for(task, met)
        if verdict.parallel.failed and points > (half := math.floor(task.points * 50 + 1e-6) / 100):
            notes.append("This answer is serial, so it earns half the points at most.")
            points = half
        if doubt := _doubt(verdict):
            notes.append("This answer could not be judged. It is marked for your instructor to look at.")
        return Mark(task, points, verdict.status, answer, verdict, notes, doubt and f"{task.id} {doubt}", met)


def _doubt(verdict: Verdict) -> str:
    """Why the answer's 0 is not proved, if it is not."""
    if verdict.unfinished:
        return "ran out of work, and may be right but slow"
    if any(finding.kind in ("unsupported", "limit") for finding in verdict.refusal):
        return "is beyond what the simulator runs"
    return ""


def points_for(task: Task, met: set[str]) -> float:
    lost = sum(task.worth(criterion) for criterion in task.weights if criterion not in met)
    # Rounding must not lift a flawed answer to full marks.
    return max(0.0, round(task.points - max(lost, 0.01), 2)) if lost else task.points


def total(marks: list[Mark]) -> float | None:
    points = [mark.points for mark in marks if mark.points is not None]
    return round(sum(points), 2) if len(points) == len(marks) else None


def _met(verdict: Verdict) -> set[str]:
    """The criteria that earn points. A wrong answer earns none, since an empty kernel is safe too."""
    if not verdict.correct.passed:
        return set()
    return {name for name, judgement in verdict.judgements.items() if judgement.passed}
