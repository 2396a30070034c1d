"""Judges an answer on all of an exercise's launches, smallest first. The verdict comes from the simulator alone."""

from warplab.compiler.loading import default_compiler, load_module
from warplab.exercises import judge
from warplab.exercises.attempt import Attempt, Trial, attempt
from warplab.exercises.exercise import Exercise, LaunchSettings
from warplab.exercises.verdict import Judgement, Verdict
from warplab.findings import KernelError
from warplab.inputs.errors import InputError
from warplab.inputs.text_files import plain_lines


def require_compiler() -> None:
    """A machine with no compiler must not look like a wrong answer."""
    try:
        default_compiler().version()
    except KernelError as error:
        raise InputError(error.findings[0].message) from None


class Checker:
    """Builds an exercise's launches once, and checks any number of answers."""

    def __init__(self, exercise: Exercise, *, hidden: bool = False, seed: int = 0, pictures: bool = False) -> None:
        self.exercise = exercise
        self.pictures = pictures
        # Public launches come first, so that a failure is shown in full wherever it can be.
        self.trials = self._build(exercise.launches, seed, hidden=False)
        if hidden:
            self.trials += self._build(exercise.hidden, seed, hidden=True)
        self.has_budget = any(trial.case.budget for trial in self.trials)

    def _build(self, launches: list[LaunchSettings], seed: int, hidden: bool) -> list[Trial]:
        trials = [Trial(parameters, self.exercise.case(parameters, seed), hidden) for parameters in launches]
        return sorted(trials, key=lambda trial: trial.case.size)

    def check(self, source: str) -> Verdict:
        if self.exercise.is_attempt(source):
            return self.run(source)
        verdict = self._blank(source)
        verdict.attempted = False
        return verdict

    def run(self, source: str) -> Verdict:
        """Judge the source even if it is the starter."""
        require_compiler()
        verdict = self._blank(source)
        module = load_module(verdict.source, untrusted=True)
        budgeted: list[Attempt] = []
        for trial in self.trials:
            try:
                tried = attempt(module, self.exercise.kernel, trial, log=self.pictures and not trial.hidden)
                self._judge(tried, verdict)
            except KernelError as error:
                verdict.refusal = judge.refusal(error.findings, trial)
                return verdict
            if trial.case.budget:
                budgeted.append(tried)
            if verdict.correct.failed and verdict.safe.failed:
                break
        launches = f"all {len(self.trials)} launches" if len(self.trials) > 1 else "the launch"
        if not verdict.correct.failed:
            verdict.correct = Judgement("passed", f"The results match the reference in {launches}.")
        if not verdict.safe.failed:
            verdict.safe = Judgement("passed", f"No error was found in {launches}.")
        if self.has_budget:
            verdict.efficient = self._efficiency(verdict, budgeted)
        return verdict

    def _blank(self, source: str) -> Verdict:
        efficient = Judgement() if self.has_budget else Judgement("no budget", "This exercise has no budget.")
        return Verdict(self.exercise.id, plain_lines(source), efficient=efficient)

    def _judge(self, tried: Attempt, verdict: Verdict) -> None:
        if not verdict.correct.failed:
            verdict.correct = judge.wrong_result(tried, self.pictures) or verdict.correct
        if not verdict.safe.failed:
            verdict.safe = judge.unsafe(tried, self.pictures) or verdict.safe
        if not tried.trial.hidden:
            known = {(warning.kind, warning.line) for warning in verdict.warnings}
            verdict.warnings += [
                finding
                for finding in tried.findings
                if finding.severity == "warning" and (finding.kind, finding.line) not in known
            ]

    def _efficiency(self, verdict: Verdict, budgeted: list[Attempt]) -> Judgement:
        if verdict.correct.failed:
            return Judgement(summary="The budget is checked once the results are right.")
        shown = Judgement("passed", "Within the budget.")
        for tried in budgeted:
            judgement = judge.efficiency(tried, self.pictures)
            if judgement.failed:
                return judgement
            if not tried.trial.hidden:
                shown = judgement
        return shown
