"""A grid that ends before the data does.

A guard such as `i < n` says how far the kernel means to go. If one more block would still pass it, and an array that
the launch used has untouched elements enough for that block, work was left undone. A kernel that knows of the grid's
size, or adds an offset from the host to its index, is taken to cover the rest in some other way.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from warplab.analysis.advice.fixed_launch import Advice
from warplab.analysis.context import LaunchContext
from warplab.analysis.dataflow import Dataflow, dataflow_of
from warplab.analysis.detectors.base import BlockFinding
from warplab.analysis.index_expressions import IndexExpression, index_expression, is_integer
from warplab.analysis.logs.records import ArrayOverview, Overview
from warplab.english import plural
from warplab.hardware import MAX_GRID
from warplab.ptx.program import Instruction, Operand, Register, Symbol

_INCLUDES_BOUND = {"lt": 0, "lo": 0, "ge": 0, "hs": 0, "le": 1, "ls": 1, "gt": 1, "hi": 1}  # with the index on the left


@dataclass(frozen=True)
class _Guard:
    """`index < limit`, along one axis of the launch."""

    line: int | None
    axis: int
    index: Callable[[int], int]  # of the first thread of a block; or of a thread, if `by_block` is false
    by_block: bool
    count: int  # of those blocks or threads in the launch
    limit: int
    is_plain: bool  # no parameter shifts it
    parameters: frozenset[int]

    @property
    def reach(self) -> int:
        return self.index(self.count)


def short_grids(context: LaunchContext, overview: Callable[[], Overview]) -> list[BlockFinding]:
    guards = list(_guards(context))
    for guard in guards:
        rivals = [each for each in guards if (each.axis, each.by_block) == (guard.axis, guard.by_block)]
        is_open = guard.is_plain and max(guard.index(0), 0) < guard.reach < guard.limit
        # Another guard may be the one that the grid was made for. One near the start is for a border.
        if not is_open or any(each.reach >= each.limit > each.reach // 2 for each in rivals):
            continue
        if not guard.by_block and not (guard.parameters and _is_all_there_is(context, guard.axis)):
            continue
        if unfinished := [array for array in overview().arrays if _has_room(array, guard)]:
            return [_report(context, guard, max(unfinished, key=lambda array: bool(array.written.any())))]
    return []


def _guards(context: LaunchContext) -> Iterator[_Guard]:
    bound = context.bound
    flow = dataflow_of(bound.module.optimised.functions[bound.signature.entry])
    for test in flow.instructions:
        if test.opcode != "setp" or test.modifiers[0] not in _INCLUDES_BOUND or not is_integer(test):
            continue
        left, right = (index_expression(flow, operand, bound.launch.params) for operand in test.operands[1:3])
        if left and right and bool(left.registers) != bool(right.registers):
            includes_bound = _INCLUDES_BOUND[test.modifiers[0]]
            index, limit, extra = (left, right, includes_bound) if left.registers else (right, left, 1 - includes_bound)
            moves_on = _starts_a_loop(flow, *test.operands[1:3][:: 1 if left.registers else -1])
            for axis in range(3):
                if guard := _along(
                    context, axis, test, replace(index, has_offset=True) if moves_on else index, limit, extra
                ):
                    yield guard


def _starts_a_loop(flow: Dataflow, index: Operand, limit: Operand) -> bool:
    """Whether a counter starts from this index, and is held against the same limit."""
    start = flow.origin(index)
    pending = [start.number] if isinstance(start, Register) else []
    seen, counters = set(pending), set[int]()
    while pending:
        number = pending.pop()
        for reader in flow.readers(number):
            if reader.opcode == "setp":
                if number in counters and flow.origin(limit) in map(flow.origin, reader.operands[1:3]):
                    return True
            elif reader.opcode in ("mov", "add", "cvt") and (result := reader.writes[0]) not in seen:
                seen.add(result)
                pending.append(result)
                if number in counters or len(flow.writers(result)) > 1:
                    counters.add(result)
    return False


def _along(
    context: LaunchContext, axis: int, test: Instruction, index: IndexExpression, limit: IndexExpression, extra: int
) -> _Guard | None:
    block, thread = f"%ctaid.{'xyz'[axis]}", f"%tid.{'xyz'[axis]}"
    others = {name for name in index.registers if not name.startswith("%ntid")} - {block, thread}
    by_block = block in index.registers
    if not by_block and (others or thread not in index.registers):
        return None
    sizes = {f"%ntid.{name}": size for name, size in zip("xyz", context.block, strict=True)}
    # The other axes stand at their end, as they do for the last element of a flattened index.
    shape = {"%ctaid": context.grid, "%tid": context.block}
    ends = {name: shape[name[:-2]]["xyz".index(name[-1])] - 1 for name in others if name.startswith("%ctaid")}
    return _Guard(
        test.line,
        axis,
        lambda number: index.evaluate({**sizes, **ends, block if by_block else thread: number}),
        by_block,
        (context.grid if by_block else context.block)[axis],
        limit.evaluate({}) + extra,
        not (index.has_offset or limit.has_offset or _reads(context, "%nctaid")),
        limit.parameters,
    )


def _reads(context: LaunchContext, register: str) -> bool:
    functions = context.bound.module.optimised.reachable(context.bound.signature.entry)
    operands = (operand for each in functions for move in each.body.instructions for operand in move.operands[1:2])
    return any(isinstance(operand, Symbol) and operand.name.startswith(register) for operand in operands)


def _is_all_there_is(context: LaunchContext, axis: int) -> bool:
    """Whether `threadIdx` alone covers this axis. A kernel that reads `blockDim` may well loop in steps of it."""
    return not _reads(context, f"%ntid.{'xyz'[axis]}") and (context.blocks == 1 or _reads(context, "%ctaid"))


def _has_room(used: ArrayOverview, guard: _Guard) -> bool:
    """Whether the elements that the launch touched are about the share of the array that it covered of the guard."""
    length, touched = used.array.length, used.array.length - used.untouched
    if used.array.argument is None or not used.array.contiguous or not 0 < touched < length:
        return False
    share = touched / length * guard.limit / guard.reach
    in_rows = 0.8 < share < 1.001 or (touched % guard.reach == 0 and touched % guard.limit != 0)
    has_room = length >= guard.limit and (touched < guard.limit or in_rows)
    # A constant that is not near the array's size is some threshold, and not the end of the data.
    return has_room and (bool(guard.parameters) or share > 0.5)


def _report(context: LaunchContext, guard: _Guard, unfinished: ArrayOverview) -> BlockFinding:
    axis, array = "xyz"[guard.axis], unfinished.array
    along = f" along {axis}" * (math.prod(context.grid[1:] + context.block[1:]) > 1)
    verb = "wrote" if unfinished.written.any() else "read"
    have = plural(guard.count, "block" if guard.by_block else "thread")
    fact = (
        f"the guard lets the index run to {guard.limit - 1:,}, but with {have}{along} it stops short of "
        f"{guard.reach:,}. No thread {verb} {unfinished.untouched:,} of the {array.length:,} elements of {array.name}."
    )
    if guard.by_block:
        needed = bisect_left(range(MAX_GRID[0]), guard.limit, key=guard.index)
        advice = Advice(
            f"Launch {plural(needed, 'block')}{along}: round up, as (n + threads - 1) // threads does.",
            "Let each thread take several elements, in a grid-stride loop.",
        )
    else:
        advice = Advice(f"Turn the if into a loop, in steps of blockDim.{axis}.")
    fields: dict[str, str | int] = {"array": array.name, "limit": guard.limit}
    return BlockFinding(advice.finding("launch", "warning", guard.line, fact, "short-grid", fields), context.blocks - 1)
