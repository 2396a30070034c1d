"""Integers that depend only on a thread's position and the kernel's parameters, worked out without running it."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from warplab.analysis.dataflow import Dataflow
from warplab.ptx.program import Address, Immediate, Instruction, Operand, ParameterSlot, Register, Symbol

Position = Mapping[str, int]
"""Special registers, such as `%ctaid.x`. One that is left out is 0."""

_OPERATIONS: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "mad": lambda a, b, c: a * b + c,
    "shl": lambda a, b: a << min(max(b, 0), 64),
    "shr": lambda a, b: a >> max(b, 0),
    "div": lambda a, b: a // b if b else 0,
    "or": operator.or_,
    "and": operator.and_,
    "cvt": lambda a: a,
}
_DEEPEST = 12


@dataclass(frozen=True)
class IndexExpression:
    evaluate: Callable[[Position, Sequence[bytes]], int]  # given the launch's parameters
    registers: frozenset[str] = frozenset()
    parameters: frozenset[int] = frozenset()
    has_offset: bool = False  # a parameter is added to, or taken from, a position or another parameter


def index_expression(flow: Dataflow, operand: Operand, depth: int = 0) -> IndexExpression | None:
    """None for a value that comes from memory, a loop or a branch, or from arithmetic that an index seldom has."""
    origin = flow.origin(operand)
    if isinstance(origin, Immediate):
        return None if origin.float_bits else IndexExpression(lambda *_: int(origin.value))
    if isinstance(origin, Symbol):
        is_position = origin.name.startswith(("%tid.", "%ntid.", "%ctaid."))
        return IndexExpression(lambda at, _: at.get(origin.name, 0), frozenset([origin.name])) if is_position else None
    instruction = flow.definition(origin)
    if instruction is None or depth > _DEEPEST or not is_integer(instruction):
        return None
    if instruction.opcode == "ld":
        return _parameter(instruction, origin)
    operation = _OPERATIONS.get(instruction.opcode)
    if operation is None or "hi" in instruction.modifiers:
        return None
    parts = [index_expression(flow, each, depth + 1) for each in instruction.operands[1:]]
    known = [part for part in parts if part]
    if len(known) < len(parts):
        return None
    terms = [known[:-1], known[-1:]] if instruction.opcode in ("add", "sub", "mad") else []
    adds_parameter = any(
        any(part.parameters for part in term)
        and not any(part.registers for part in term)
        and any(part.registers or part.parameters - term[0].parameters - term[-1].parameters for part in rest)
        for term, rest in zip(terms, reversed(terms), strict=True)
    )
    return IndexExpression(
        lambda at, params: operation(*(part.evaluate(at, params) for part in known)),
        frozenset().union(*(part.registers for part in known)),
        frozenset().union(*(part.parameters for part in known)),
        adds_parameter or any(part.has_offset for part in known),
    )


def is_integer(instruction: Instruction) -> bool:
    return not any(modifier.startswith(("f16", "f32", "f64", "bf16")) for modifier in instruction.modifiers)


def _parameter(load: Instruction, result: Operand) -> IndexExpression | None:
    address = load.operands[1]
    if not (isinstance(result, Register) and isinstance(address, Address) and isinstance(address.base, ParameterSlot)):
        return None
    size = int(load.modifiers[-1][1:]) // 8
    start = address.offset + size * load.writes.index(result.number)
    number = address.base.index
    return IndexExpression(
        lambda _, params: int.from_bytes(params[number][start : start + size], "little", signed=size > 2),
        parameters=frozenset([number]),
    )
