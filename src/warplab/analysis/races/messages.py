"""Races in words: one finding for each mistake, with both accesses and the repair that fits them."""

import re

import numpy as np

from warplab.analysis.advice.statements import statements_of
from warplab.analysis.context import LaunchContext
from warplab.analysis.logs.records import Race
from warplab.analysis.races.pairs import OTHER_BLOCK, SAME_WARP, RacingPair
from warplab.english import PAST_TENSE, on_line, plural
from warplab.findings import Finding
from warplab.hardware import WARP_SIZE

_ONE_WARP_ALONE = re.compile(r"\b__syncwarp\b|<\s*(?:32|warpSize)\s*\)")


def describe_races(conflicts: list[RacingPair], context: LaunchContext) -> list[Race]:
    """One missing barrier shows between many pairs of lines. Those that share a line are taken for one mistake."""
    mistakes: list[list[RacingPair]] = []
    for conflict in sorted(conflicts, key=lambda c: (c.harmless, _may_be_a_peek(c), -c.distance, c.time)):
        related = (m for m in mistakes if any(c.memory is conflict.memory and c.lines & conflict.lines for c in m))
        if (mistake := next(related, None)) is None:
            mistakes.append([conflict])
        else:
            mistake.append(conflict)
    return [_describe(mistake, context) for mistake in mistakes]


def _may_be_a_peek(conflict: RacingPair) -> bool:
    """A read above an atomicMax is seldom what is wrong, if another read races with that too."""
    read_line = conflict.read_site[1] if conflict.read_site else None
    return conflict.atomic in ("max", "min") and read_line == min(conflict.lines, key=lambda line: line or 0)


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
    message = f"{fact} {_advice(conflict, context)}"
    fields: dict[str, str | int] = {"array": second.array.name, "index": second.index}
    finding = Finding(
        "race", "warning" if conflict.harmless else "error", second.line, message, _code(conflict), fields
    )
    return Race(finding, first, second)


def _code(conflict: RacingPair) -> str:
    if conflict.same_value:
        return "same-value"
    return conflict.excuse or (
        "block-scope" if conflict.block_scope else f"{conflict.first.kind}-{conflict.second.kind}"
    )


def _advice(conflict: RacingPair, context: LaunchContext) -> str:
    first, second = conflict.first, conflict.second
    kinds = {first.kind, second.kind}
    own = "Give each thread an element of its own"
    if conflict.distance == OTHER_BLOCK:
        own += " (does the index use blockIdx?)"
    if conflict.same_value:
        return f"The result is the same either way, but the work is done twice. {own}, or let one thread write."
    if conflict.excuse == "unused-read":
        return (
            "The value that was read is never used, so the result is the same either way. "
            "To be rid of the race, move the read inside the if that guards its use."
        )
    if conflict.excuse == "peek":
        atomic = f"atomic{conflict.atomic.title()}"
        return (
            f"The read only decides whether to call {atomic}, so a stale value costs no more than a needless call. "
            f"To be rid of the race, call {atomic} without the test."
        )
    if conflict.block_scope:
        return "An atomic of block scope, such as atomicAdd_block, is atomic only among the threads of one block. " + (
            "Give it thread_scope_device." if "thread_scope_block" in context.source else "Drop the _block."
        )
    if kinds == {"store"} and first.line == second.line:
        return f"Whichever comes last wins. {own}, or let one thread write."
    if kinds == {"load", "store"} and conflict.both_write and first.line == second.line and not conflict.in_headers:
        return f"One thread's update can be lost. {own}, or update it with an atomic such as atomicAdd."
    if conflict.distance == OTHER_BLOCK:
        if "atomic" in kinds:
            return "Blocks run in any order. Set or read this element in another launch, or only with atomics."
        fence = " (A lock or a flag needs __threadfence() before the atomic that hands over.)"
        return (
            "Blocks run in any order, and __syncthreads() does not reach across them. Write to another array, or "
            f"finish in a second launch.{fence * ('atomic' in context.source)}"
        )
    return _barrier_advice(conflict, context)


def _barrier_advice(conflict: RacingPair, context: LaunchContext) -> str:
    first, second = conflict.first, conflict.second
    reason, barrier = "", "__syncthreads()"
    if conflict.across_shuffle:
        reason, barrier = "A shuffle passes values between lanes, but is no barrier for memory. ", "__syncwarp()"
    elif conflict.distance == SAME_WARP:
        reason = "The lanes of a warp need not run in step. "
        # A block of one warp has no other races to show, so these say nothing of what a larger block would need.
        if context.block_size > WARP_SIZE:
            barrier = "__syncwarp()"
        elif _ONE_WARP_ALONE.search(statements_of(context.source).code):
            barrier = "__syncthreads(), or __syncwarp() in code that only one warp runs,"
    if first.kind == "load" and first.line == second.line and not conflict.in_headers:
        return f"{reason}Read into a variable first, and put {barrier} between that and the write."
    if first.kind == "load":
        return f"{reason}Put {barrier} after the read, so that it is over before anything is overwritten."
    return f"{reason}Put {barrier} between {'the write and the read' if second.kind == 'load' else 'the two'}."
