"""Races in words: one finding for each mistake, with both accesses and the repair that fits them."""

from dataclasses import dataclass, field

import numpy as np

from warplab.analysis.context import LaunchContext
from warplab.analysis.logs.records import Race, ThreadAccess
from warplab.english import PAST_TENSE, on_line, plural
from warplab.findings import Finding
from warplab.hardware import WARP_SIZE
from warplab.sim.events import Array

SAME_WARP, SAME_BLOCK, OTHER_BLOCK = range(3)


@dataclass
class RacingPair:
    """The unordered accesses of one pair of instructions, with one example."""

    first: ThreadAccess
    second: ThreadAccess
    same_value: bool
    both_write: bool  # each of the two threads also writes the element
    time: int
    elements: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    counted_all: bool = True

    @property
    def distance(self) -> int:
        if self.first.block != self.second.block:
            return OTHER_BLOCK
        return SAME_WARP if self.first.thread // WARP_SIZE == self.second.thread // WARP_SIZE else SAME_BLOCK

    @property
    def lines(self) -> set[int | None]:
        return {self.first.line, self.second.line}

    @property
    def memory(self) -> object:
        return self.first.array.region or self.first.array


def describe_races(conflicts: list[RacingPair], context: LaunchContext) -> list[Race]:
    """One missing barrier shows between many pairs of lines. Those that share a line are taken for one mistake."""
    mistakes: list[list[RacingPair]] = []
    for conflict in sorted(conflicts, key=lambda c: (c.same_value, -c.distance, c.time)):
        related = (m for m in mistakes if any(c.memory is conflict.memory and c.lines & conflict.lines for c in m))
        if (mistake := next(related, None)) is None:
            mistakes.append([conflict])
        else:
            mistake.append(conflict)
    return [_describe(mistake, context) for mistake in mistakes]


def _describe(mistake: list[RacingPair], context: LaunchContext) -> Race:
    conflict = mistake[0]
    first, second = conflict.first, conflict.second
    other = context.who(first.block, first.thread) if first.block != second.block else context.thread_name(first.thread)
    element, alias = (touch.array.element(touch.index) + touch.member for touch in (second, first))
    did = "wrote the same value to" if conflict.same_value else PAST_TENSE[first.kind]
    it = "it" if alias == element else f"it as {alias}"
    place = on_line(first.line) if first.line != second.line else ""
    fact = (
        f"{context.who(second.block, second.thread)} {PAST_TENSE[second.kind]} {element}, and {other} {did} "
        f"{it}{place}. Nothing makes one wait for the other."
    )
    more = np.unique(np.concatenate([each.elements for each in mistake])).size - 1
    if more:
        amount = plural(more, "more element")
        fact += f" The same goes for {'' if conflict.counted_all else 'at least '}{amount} of {second.array.name}."
    message = f"{fact} {_advice(conflict, has_atomics='atomic' in context.source)}"
    code = "same-value" if conflict.same_value else f"{first.kind}-{second.kind}"
    fields: dict[str, str | int] = {"array": second.array.name, "index": second.index}
    finding = Finding("race", "warning" if conflict.same_value else "error", second.line, message, code, fields)
    return Race(finding, first, second)


def _advice(conflict: RacingPair, has_atomics: bool) -> str:
    first, second = conflict.first, conflict.second
    kinds = {first.kind, second.kind}
    own = "Give each thread an element of its own"
    if conflict.distance == OTHER_BLOCK:
        own += " (does the index use blockIdx?)"
    if conflict.same_value:
        return f"The result is the same either way, but the work is done twice. {own}, or let one thread write."
    if kinds == {"store"} and first.line == second.line:
        return f"Whichever comes last wins. {own}, or let one thread write."
    if kinds == {"load", "store"} and conflict.both_write and first.line == second.line:
        return f"One thread's update can be lost. {own}, or update it with an atomic such as atomicAdd."
    if conflict.distance == OTHER_BLOCK:
        if "atomic" in kinds:
            return "Blocks run in any order. Set or read this element in another launch, or only with atomics."
        fence = " (A lock or a flag needs __threadfence() before the atomic that hands over.)" * has_atomics
        return (
            "Blocks run in any order, and __syncthreads() does not reach across them. Write to another array, or "
            f"finish in a second launch.{fence}"
        )
    if first.kind == "load":
        between = "after the read, so that it is over before anything is overwritten"
    else:
        between = "between the write and the read" if second.kind == "load" else "between the two"
    if conflict.distance == SAME_WARP:
        return f"The lanes of a warp need not run in step. Put __syncwarp() or __syncthreads() {between}."
    return f"Put __syncthreads() {between}."
