"""The points of answers that are serial, or that the simulator could not finish."""

from dataclasses import replace

import pytest

from warplab.classroom.answers import Answer, Work
from warplab.classroom.assignment import Assignment, Task
from warplab.classroom.scoring import Scorer
from warplab.exercises import attempt
from warplab.exercises.checker import Checker
from warplab.exercises.folder import find

ADD = replace(find("vector-add"), launches=[{"n": 8, "block": 4}, {"n": 100}], hidden=[])
SERIAL = ADD.solution.replace("if (i < n)", "if (i == 0) for (; i < n; ++i)")


class InThisProcess:
    def check(self, exercise_id, source):
        return Checker(ADD).run(source)


def mark(source, points=10, weights=(5, 3)):
    task = Task(ADD, points, dict(zip(("correct", "safe"), weights, strict=True)), in_catalog=True)
    scorer = Scorer(Assignment("week", "Week", "", False, 0, [task]), InThisProcess())
    return scorer.marks(Work({ADD.id: Answer(source, "a.cu", "")}), InThisProcess())[0]


@pytest.mark.parametrize(("points", "half"), [(10, 5), (0.05, 0.02), (2.3, 1.15)])
def test_a_serial_answer_earns_half_and_is_told_why(points, half):
    serial = mark(SERIAL, points)
    assert (serial.points, serial.doubt) == (half, "")
    assert "serial" in serial.notes[0]


def test_being_serial_never_raises_a_mark():
    assert mark(SERIAL.replace("i < n", "i <= n"), weights=(1, 3)).points == 2.5


def test_running_out_of_work_is_for_the_instructor_to_look_at(monkeypatch):
    monkeypatch.setattr(attempt, "LIMITS", replace(attempt.LIMITS, batch_work=20_000, launch_work=20_000))
    slow = mark(ADD.solution.replace("c[i] =", "for (int k = 0; k < 10000; ++k) ((volatile float*)c)[i] ="))
    assert (slow.points, slow.status) == (0, "too long to check")
    assert "ran out of work" in slow.doubt


def test_a_loop_that_is_proved_endless_is_a_plain_zero():
    endless = mark(ADD.solution.replace("c[i] =", "while (((volatile float*)a)[i] < 9) {} c[i] ="))
    assert (endless.points, endless.doubt) == (0, "")
    assert "endless-loop" in endless.verdict.reasons
