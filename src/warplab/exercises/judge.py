"""Turns one attempt at one launch into a judgement on each criterion.

Nothing that is said of a hidden launch depends on its sizes or its data.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from warplab import figures
from warplab.english import on_line, plural
from warplab.exercises.attempt import Attempt, Trial
from warplab.exercises.budget import costs
from warplab.exercises.compare import Mismatch, first_mismatch
from warplab.exercises.verdict import BudgetUse, Judgement
from warplab.findings import Finding

if TYPE_CHECKING:
    from warplab.analysis.arrays import ArrayInfo

HIDDEN_LAUNCH = "a hidden launch"
_EDGE_CASES = "Think of sizes and values that the launches you can see leave out."
_HIDDEN_RESULTS = {
    "input": "The kernel changed an input.",
    "outside": "The kernel changed an element that it must leave alone.",
    "wrong": "The result is wrong.",
}


def wrong_result(attempt: Attempt, pictures: bool) -> Judgement | None:
    """The failure on Correct, if there is one."""
    if attempt.analysis.halted:
        return _failure(attempt, "The launch did not finish, so there is no result.", cause="unfinished")
    mismatch = first_mismatch(attempt.trial.case, attempt.results())
    if mismatch is None:
        return None
    if attempt.trial.hidden:
        return _failure(attempt, f"{_HIDDEN_RESULTS[mismatch.cause]} {_EDGE_CASES}", cause=mismatch.cause)
    array = next(array for array in attempt.analysis.arrays if array.argument == mismatch.argument)
    # The kernel's pointer may be to a wider type than the array's, such as float4.
    index = mismatch.index * mismatch.actual.itemsize // array.item_size
    judgement = _describe_mismatch(attempt, mismatch, array, index)
    if pictures:
        # Focus fades whatever did not lead to the element, which is everything if no thread wrote it.
        focus = None if mismatch.reordered or judgement.cause == "unwritten" else (array.name, index)
        judgement.picture = _picture(lambda: figures.draw_index_map(attempt.analysis, focus=focus))
    return judgement


def _describe_mismatch(attempt: Attempt, mismatch: Mismatch, array: "ArrayInfo", index: int) -> Judgement:
    first = mismatch.element(mismatch.index)
    element = f"{array.name}{first.index}{_coordinates(mismatch)}"
    writer = None if mismatch.reordered else attempt.analysis.last_writer(array, index)
    cause = mismatch.cause
    if cause == "input":
        fact = f"{array.name} is an input, but {element} was changed from {first.expected} to {first.actual}."
    elif cause == "outside":
        fact = f"{element} must be left alone, but it was changed to {first.actual}."
    elif mismatch.reordered:
        fact = f"With both put in order, {array.name}{first.index} should be {first.expected}, not {first.actual}."
    elif writer is None:
        cause, fact = "unwritten", f"{element} should be {first.expected}, but no thread wrote it."
    else:
        fact = f"{element} should be {first.expected}, but it is {first.actual}."
    sentences = [fact]
    if writer is not None:
        block = _position(writer.block, attempt.trial.case.grid_shape)
        thread = _position(writer.thread, attempt.trial.case.block_shape)
        sentences.append(f"Block {block}, thread {thread} wrote it{on_line(writer.line)}.")
    if mismatch.wrong.size > 1:
        verb = "is" if mismatch.count == 1 else "are"
        sentences.append(f"In all, {mismatch.count:,} of {mismatch.wrong.size:,} elements {verb} wrong.")
    judgement = _failure(attempt, " ".join(sentences), cause=cause)
    judgement.line = writer.line if writer else None
    judgement.elements = [replace(near, index=array.name + near.index) for near in mismatch.neighbourhood()]
    if mismatch.poison is not None and cause == "wrong" and first.actual in ("nan", "poison"):
        judgement.notes.append(f"{array.name} starts as poison, not as zeros. Does the kernel read it before writing?")
    elif first.actual == "poison":
        judgement.notes.append(f"Poison is what {array.name} is filled with before the launch.")
    return judgement


def unsafe(attempt: Attempt, pictures: bool) -> Judgement | None:
    """The failure on Safe, if there is one."""
    errors = [finding for finding in attempt.findings if finding.severity == "error"]
    if not errors:
        return None
    judgement = _failure(attempt, "")
    judgement.findings = _withheld(errors) if attempt.trial.hidden else errors
    if pictures and not attempt.trial.hidden and not attempt.analysis.halted:
        judgement.picture = _picture(lambda: figures.most_telling(attempt.analysis))
    return judgement


def efficiency(attempt: Attempt, pictures: bool) -> Judgement:
    """The launch's counts against its budget."""
    counted = costs(attempt.trial.case.budget, attempt.analysis.counters)
    over = [cost for cost in counted if not cost.within]
    if not over:
        return Judgement("passed", "Within the budget.", str(attempt.trial), costs=counted)
    judgement = _failure(attempt, "Over the budget.")
    judgement.printed = ""
    if attempt.trial.hidden:
        judgement.costs = [replace(cost, used=None, budget=None) for cost in over]
        return judgement
    judgement.costs = counted
    if any("conflicts" in cost.key for cost in over):
        judgement.notes = list(attempt.analysis.counters.notes)
    if pictures:
        judgement.picture = _picture(lambda: _cost_figure(attempt, over[0]))
    return judgement


def refusal(findings: list[Finding], trial: Trial) -> list[Finding]:
    """Why an answer could not run. The launch is not the student's to change, so no advice may speak of changing it."""
    if trial.hidden:
        return _withheld(findings)
    errors = [finding for finding in findings if finding.severity == "error"]
    mismatched = [finding for finding in errors if finding.code in ("argument-count", "argument-type")]
    if not mismatched:
        return errors
    passed = ", ".join(
        f"{name} ({value.dtype}{' array' * isinstance(value, np.ndarray)})"
        for name, value in zip(trial.case.args, trial.case.starting_values(), strict=True)
    )
    first, fields = mismatched[0], mismatched[0].fields
    if first.code == "argument-type":
        declared = f"{fields['parameter']} is declared {fields['type']}"
    else:
        declared = f"{fields['signature']} takes {plural(int(fields['parameters']), 'argument')}"
    message = (
        f"{declared}, but the exercise passes {passed}. "
        "Give the kernel those parameters, in that order. Their names are up to you."
    )
    return [replace(first, message=message)]


def _withheld(findings: list[Finding]) -> list[Finding]:
    """The kinds and lines of a hidden launch's findings, without the facts that would give its sizes away."""
    return list(
        dict.fromkeys(replace(finding, message=f"Found in {HIDDEN_LAUNCH}.", fields={}) for finding in findings)
    )


def _failure(attempt: Attempt, summary: str, cause: str = "") -> Judgement:
    if attempt.trial.hidden:
        return Judgement("failed", summary, HIDDEN_LAUNCH, hidden=True, cause=cause)
    return Judgement("failed", summary, str(attempt.trial), cause=cause, printed=attempt.analysis.result.printed)


def _cost_figure(attempt: Attempt, cost: BudgetUse) -> "figures.Figure":
    if "conflicts" in cost.key:
        return figures.draw_banks(attempt.analysis, line=cost.line)
    if "sectors" in cost.key:
        return figures.draw_coalescing(attempt.analysis, line=cost.line)
    if cost.key in ("wasted_lanes", "divergent_branches"):
        return figures.draw_divergence(attempt.analysis, optimized=True)
    return figures.draw_index_map(attempt.analysis)


def _picture(draw: Callable[[], "figures.Figure"]) -> str:
    try:
        figure = draw()
        return figure.to_html() if figure.applies else ""
    except Exception as error:
        # A verdict, and so a grade, must not hang on its illustration.
        warnings.warn(f"The verdict's picture could not be drawn: {error!r}", stacklevel=2)
        return ""


def _position(number: int, shape: tuple[int, ...]) -> str:
    if len(shape) == 1:
        return str(number)
    return f"({', '.join(str(axis) for axis in np.unravel_index(number, shape, order='F'))})"


def _coordinates(mismatch: Mismatch) -> str:
    place = np.unravel_index(mismatch.index, mismatch.wrong.shape)
    if len(place) == 2:
        return f" (row {place[0]}, column {place[1]})"
    return f" (at {', '.join(map(str, place))})" if len(place) > 2 else ""
