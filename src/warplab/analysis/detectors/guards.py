"""A kernel's guards, such as `i < n`, read from the optimised code, where helpers are inlined."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from warplab.analysis.dataflow import Dataflow, dataflow_of
from warplab.analysis.index_expressions import IndexExpression, index_expression, is_integer
from warplab.ptx.program import Function, Operand, Program, Register, Symbol

_INCLUDES_LIMIT = {"lt": 0, "lo": 0, "ge": 0, "hs": 0, "le": 1, "ls": 1, "gt": 1, "hi": 1}  # with the index on the left


@dataclass(frozen=True)
class Guard:
    """`index < limit + extra`, where the index comes from a thread's position, and the limit does not."""

    line: int | None
    index: IndexExpression
    limit: IndexExpression
    extra: int
    stands_alone: bool  # no parameter shifts it, and no loop carries the index on


@lru_cache(maxsize=32)
def guards_of(kernel: Function) -> list[Guard]:
    return list(_guards(dataflow_of(kernel)))


@lru_cache(maxsize=32)
def special_registers(program: Program, entry: str) -> frozenset[str]:
    """Those that the kernel reads, both as `%ctaid.x` and as `%ctaid`."""
    moves = (move for function in program.reachable(entry) for move in function.body.instructions)
    names = {operand.name for move in moves for operand in move.operands[1:2] if isinstance(operand, Symbol)}
    return frozenset(names | {name.partition(".")[0] for name in names})


def _guards(flow: Dataflow) -> Iterator[Guard]:
    for test in flow.instructions:
        if test.opcode != "setp" or test.modifiers[0] not in _INCLUDES_LIMIT or not is_integer(test):
            continue
        left, right, extra = *test.operands[1:3], _INCLUDES_LIMIT[test.modifiers[0]]
        index, limit = index_expression(flow, left), index_expression(flow, right)
        if index and limit and bool(index.registers) != bool(limit.registers):
            if limit.registers:
                left, right, index, limit, extra = right, left, limit, index, 1 - extra
            is_shifted = index.has_offset or limit.has_offset
            yield Guard(test.line, index, limit, extra, not (is_shifted or _starts_a_loop(flow, left, right)))


def _starts_a_loop(flow: Dataflow, index: Operand, limit: Operand) -> bool:
    """Whether a counter starts from this index, and is held against the same limit."""
    start = flow.origin(index)
    results = (each.operands[0] for each in flow.instructions if each.writes)
    pending = [result.number for result in results if isinstance(result, Register) and flow.origin(result) == start]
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
