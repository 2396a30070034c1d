"""How each register that a loop carries from turn to turn depends on its own earlier value."""

from dataclasses import dataclass
from typing import Literal

from warplab.ptx.control_flow import Loop
from warplab.ptx.loop_control import instructions_of, is_call_slot
from warplab.ptx.opcodes import MEMORY_ACCESSES
from warplab.ptx.program import Immediate, Instruction, Register, registers_in

Shape = Literal["count", "sum", "choice", "formula"]
_CHOOSING = frozenset({"mov", "selp", "setp", "min", "max", "not"})


@dataclass(frozen=True)
class Recurrence:
    """One cycle of dependence.

    count:   whole numbers are added to it
    sum:     floats are added to it
    choice:  it is kept or replaced, as a maximum is; or it passes through memory or a call, and nothing is known
    formula: any other arithmetic
    """

    shape: Shape
    carried: tuple[int, ...]
    registers: frozenset[int]  # all on the cycle
    instructions: tuple[Instruction, ...]
    is_compared: bool  # or given to a function


def recurrences(loop: Loop, live: frozenset[int]) -> list[Recurrence]:
    instructions = instructions_of(loop)
    sources = _sources(instructions)
    carried = sorted(live & sources.keys())
    ancestors = {number: _reachable(number, sources) for number in carried}
    users = _reversed(sources)

    found: list[Recurrence] = []
    for number in carried:
        if any(number in known.carried for known in found):
            continue
        cycle = frozenset(ancestors[number] & _reachable(number, users))
        own = tuple(each for each in instructions if not cycle.isdisjoint(each.writes))
        compared = any(
            (each.opcode in ("setp", "min", "max") or is_call_slot(each)) and not cycle.isdisjoint(each.reads)
            for each in instructions
        )
        members = tuple(other for other in carried if other in cycle)
        found.append(Recurrence(_shape(own, cycle, len(members)), members, cycle, own, compared))
    return found


def path_between(loop: Loop, accesses: set[Instruction]) -> tuple[frozenset[int], list[Instruction]]:
    """The registers by which the values of these loads reach these stores, and what else writes them."""
    instructions = instructions_of(loop)
    sources = _sources(instructions)
    users = _reversed(sources)
    loaded = {reached for each in accesses for number in each.writes for reached in _reachable(number, users)}
    stored = (number for each in accesses if not each.writes for number in registers_in(each.operands[1]))
    registers = frozenset(loaded & {reached for number in stored for reached in _reachable(number, sources)})
    return registers, [each for each in instructions if each not in accesses and not registers.isdisjoint(each.writes)]


def is_plain(instruction: Instruction) -> bool:
    """Whether it only computes, from registers and constants."""
    has_values = all(isinstance(operand, Register | Immediate) for operand in instruction.operands)
    return has_values and instruction.opcode not in MEMORY_ACCESSES


def _reversed(edges: dict[int, set[int]]) -> dict[int, set[int]]:
    reverse: dict[int, set[int]] = {}
    for start, ends in edges.items():
        for end in ends:
            reverse.setdefault(end, set()).add(start)
    return reverse


def _sources(instructions: list[Instruction]) -> dict[int, set[int]]:
    sources: dict[int, set[int]] = {}
    arguments: list[int] = []
    last_call: list[int] = []
    for each in instructions:
        if each.opcode == "call":
            last_call, arguments = arguments, []
        elif is_call_slot(each):
            arguments += each.reads
        for number in each.writes:
            sources.setdefault(number, set()).update(last_call if is_call_slot(each) else each.reads)
    return sources


def _reachable(start: int, edges: dict[int, set[int]]) -> set[int]:
    found, pending = {start}, [start]
    while pending:
        more = edges.get(pending.pop(), set()) - found
        found |= more
        pending += more
    return found


def _shape(instructions: tuple[Instruction, ...], cycle: frozenset[int], carried: int) -> Shape:
    steps = [each for each in instructions if each.opcode not in _CHOOSING and not cycle.isdisjoint(each.reads)]
    if steps and carried == 1 and all(_adds(each, cycle) for each in steps):
        others = {each.opcode for each in instructions if each.opcode in _CHOOSING}
        if all(each.modifiers[-1][0] in "su" for each in steps) and others <= {"mov", "selp"}:
            return "count"
        if others <= {"mov"} and all(_is_quick_sum(each) for each in steps):
            return "sum"
    return "formula" if steps and all(map(is_plain, instructions)) else "choice"


def _adds(instruction: Instruction, cycle: frozenset[int]) -> bool:
    places = [
        i for i, each in enumerate(instruction.operands) if i and isinstance(each, Register) and each.number in cycle
    ]
    return places in {"add": [[1], [2]], "sub": [[1]], "mad": [[3]], "fma": [[3]]}.get(instruction.opcode, [])


def _is_quick_sum(instruction: Instruction) -> bool:
    """A double holds the exact product of two floats, but not of two doubles."""
    return instruction.modifiers[-1] == "f32" or (instruction.modifiers[-1] == "f64" and len(instruction.operands) == 3)
