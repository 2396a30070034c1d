"""Which registers decide whether a loop ends. If they repeat, and so does all that fills them, it never does."""

from collections.abc import Iterable
from dataclasses import dataclass

from warplab.ptx.control_flow import BasicBlock, Loop
from warplab.ptx.opcodes import BRANCHES, Trait, having
from warplab.ptx.program import Address, Immediate, Instruction, ParameterSlot, StackSlot

_READS_THE_WORLD = having(Trait.READS_MEMORY | Trait.SEES_LANES)
_WRITES_MEMORY = having(Trait.WRITES_MEMORY)


@dataclass(frozen=True)
class Steering:
    registers: frozenset[int]
    inputs: frozenset[Instruction]  # those that fill these registers from memory, other lanes or a call


def steering_exits(loop: Loop) -> Steering:
    """What decides whether a thread leaves the loop."""
    inside = set(loop.blocks)
    deciding = {
        block for block in loop.blocks if any(s not in inside and not _is_latch(s, loop) for s in block.successors)
    }
    while True:
        steering = _closure(loop, (block.ending for block in deciding if block.ending))
        writing = {b for b in loop.blocks if any(steering.registers.intersection(each.writes) for each in b)}
        if steering.inputs:
            return steering
        # A block that only some turns run, or that runs several times, is also steered by the branches before it.
        controlled = [block for block in deciding | writing if not _runs_once_a_turn(block, loop)]
        before = {b for b in _leading_to(controlled, loop) if b.ending and b.ending.opcode in BRANCHES}
        if before <= deciding:
            return steering
        deciding |= before


def steering_path(loop: Loop) -> Steering:
    """What decides the whole path through the loop, and through the functions that it calls."""
    return _closure(loop, (each for each in instructions_of(loop) if _steers_path(each)))


def steering_effects(loop: Loop) -> Steering:
    """What decides the path, and all that the loop writes to memory."""
    return _closure(loop, (i for i in instructions_of(loop) if _steers_path(i) or i.opcode in _WRITES_MEMORY))


def instructions_of(loop: Loop) -> list[Instruction]:
    return [instruction for block in loop.blocks for instruction in block]


def is_call_slot(instruction: Instruction) -> bool:
    """Whether it stores an argument of a call, or loads a result."""
    return "param" in instruction.modifiers and any(
        isinstance(operand, Address) and isinstance(operand.base, StackSlot) for operand in instruction.operands
    )


def _steers_path(instruction: Instruction) -> bool:
    return instruction.opcode in BRANCHES or instruction.opcode == "call" or is_call_slot(instruction)


def _closure(loop: Loop, roots: Iterable[Instruction]) -> Steering:
    writers: dict[int, list[Instruction]] = {}
    for instruction in instructions_of(loop):
        for number in instruction.writes:
            writers.setdefault(number, []).append(instruction)
    pending = [number for root in roots for number in root.reads]
    registers, inputs = set(pending), set()
    while pending:
        for writer in writers.get(pending.pop(), []):
            if _is_input(writer):
                inputs.add(writer)
            if not _is_foregone(writer):
                pending += set(writer.reads) - registers
                registers.update(writer.reads)
    return Steering(frozenset(registers), frozenset(inputs))


def _is_input(instruction: Instruction) -> bool:
    source = instruction.operands[-1]
    is_parameter = isinstance(source, Address) and isinstance(source.base, ParameterSlot)
    return instruction.opcode in _READS_THE_WORLD and not is_parameter


def _is_foregone(instruction: Instruction) -> bool:
    """An unsigned number is never below 0."""
    if instruction.opcode != "setp" or len(instruction.operands) != 3 or instruction.modifiers[-1][0] != "u":
        return False
    _, left, right = instruction.operands
    test, zero = instruction.modifiers[0], Immediate(0)
    return (right == zero and test in ("ge", "lt", "hs", "lo")) or (left == zero and test in ("le", "gt", "ls", "hi"))


def _is_latch(block: BasicBlock, loop: Loop) -> bool:
    return block.loop is loop


def _runs_once_a_turn(block: BasicBlock, loop: Loop) -> bool:
    if any(other.loop and block in other.loop.blocks for other in loop.blocks):
        return False
    inside, seen, pending = set(loop.blocks), {block}, [loop.header]
    while pending:
        current = pending.pop()
        if _is_latch(current, loop):
            return False
        if current in inside and current not in seen:
            seen.add(current)
            pending += current.successors
    return True


def _leading_to(targets: list[BasicBlock], loop: Loop) -> set[BasicBlock]:
    """The blocks from which one of these can be reached within a turn."""
    found: set[BasicBlock] = set()
    reached = set(targets)
    while more := {block for block in loop.blocks if block not in found and not reached.isdisjoint(block.successors)}:
        found |= more
        reached = more
    return found
