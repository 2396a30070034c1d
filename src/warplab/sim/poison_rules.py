"""How each instruction hands the marks of undefined bytes on to its results.

Arithmetic spreads them over the whole result. Masks, shifts and narrowing do not, since bit fields and unions are
read and written a word at a time. A byte that is only partly undefined counts as defined.
"""

from collections.abc import Callable

import numpy as np

from warplab.ptx.opcodes import MEMORY_ACCESSES
from warplab.ptx.program import Address, Group, Immediate, Instruction, Register, registers_in
from warplab.sim.events import Array
from warplab.sim.poison import marks_read, report_register, smeared, wholly_undefined
from warplab.sim.registers import CLEAN, UNSIGNED, Registers


def carry_marks(registers: Registers, instruction: Instruction) -> None:
    """Give the results of the instruction, which is about to run, the marks that they inherit."""
    _RULES.get(instruction.opcode, _mix)(registers, instruction)


def _mix(registers: Registers, instruction: Instruction) -> None:
    marks = _combined(registers, instruction, instruction.reads)
    for number in instruction.writes:
        registers.mark(number, marks)


def _combined(registers: Registers, instruction: Instruction, numbers: tuple[int, ...]) -> Array:
    marks = CLEAN
    for number in numbers:
        more = smeared(marks_read(registers, instruction, number))
        if more is not CLEAN:
            marks = more if marks is CLEAN else np.maximum(marks, more)
    return marks


def _move(registers: Registers, instruction: Instruction) -> None:
    result, source = instruction.operands
    members = source.members if isinstance(source, Group) else (source,)
    marks = CLEAN
    for i, member in enumerate(members):
        if isinstance(member, Register):
            marks = marks | _low_bytes(registers.marks(member.number), member.bits) << np.uint64(i * member.bits)
    for i, member in enumerate(result.members if isinstance(result, Group) else (result,)):
        if isinstance(member, Register):
            registers.mark(member.number, _low_bytes(marks >> np.uint64(i * member.bits), member.bits))


def _low_bytes(marks: Array, bits: int) -> Array:
    return marks if bits >= 64 else marks.astype(UNSIGNED[max(bits // 8, 1)]).astype(np.uint64)


def _select(registers: Registers, instruction: Instruction) -> None:
    *choices, predicate = instruction.operands[1:]
    if not isinstance(predicate, Register):
        return _mix(registers, instruction)
    first, second = (_combined(registers, instruction, tuple(registers_in(choice))) for choice in choices)
    chosen = np.where(registers[predicate.number] != predicate.negated, first, second)
    registers.mark(instruction.writes[0], np.maximum(chosen, _combined(registers, instruction, (predicate.number,))))
    return None


def _logic(registers: Registers, instruction: Instruction) -> None:
    """A defined 0 settles an `and`, and a defined true an `or`, whatever stands on the other side."""
    marks = _combined(registers, instruction, instruction.reads)
    is_or = instruction.opcode == "or"
    for source in instruction.operands[1:]:
        if isinstance(source, Register) and (source.bits == 1 or not is_or) and marks is not CLEAN:
            value = registers[source.number]
            truth = (value.view(UNSIGNED[value.itemsize]) != 0) != source.negated
            marks = marks * ((truth != is_or) | (registers.marks(source.number) != 0))
    registers.mark(instruction.writes[0], marks)


def _and(registers: Registers, instruction: Instruction) -> None:
    result, source, mask = instruction.operands
    if not (isinstance(result, Register) and isinstance(source, Register) and isinstance(mask, Immediate)):
        return _logic(registers, instruction)
    marks = marks_read(registers, instruction, source.number)
    mask_bytes = np.array([int(mask.value) % 2**source.bits], np.uint64).view(np.uint8)
    if result.number in registers.frame.code.facts.field_updates:
        return registers.mark(result.number, _in_bytes(marks, mask_bytes == 0xFF))
    return registers.mark(result.number, smeared(_in_bytes(marks, mask_bytes != 0)))


def _in_bytes(marks: Array, kept: Array) -> Array:
    return np.asarray(marks & (kept * np.uint8(0xFF)).view(np.uint64))


def _or(registers: Registers, instruction: Instruction) -> None:
    updates = registers.frame.code.facts.field_updates
    if instruction.writes[0] not in updates:
        return _logic(registers, instruction)
    word = next(number for number in instruction.reads if number in updates)
    field = _combined(registers, instruction, tuple(number for number in instruction.reads if number != word))
    return registers.mark(instruction.writes[0], np.where(field != 0, field, registers.marks(word)))


def _shift(registers: Registers, instruction: Instruction) -> None:
    _, source, distance = instruction.operands
    if not (isinstance(source, Register) and isinstance(distance, Immediate)):
        return _mix(registers, instruction)
    marks = _low_bytes(marks_read(registers, instruction, source.number), source.bits)
    shift, bits = np.left_shift if instruction.opcode == "shl" else np.right_shift, min(int(distance.value), 64)
    nearer, further = (shift(marks, np.uint64(8 * count)).view(np.uint8) for count in (bits // 8, -(-bits // 8)))
    moved = _low_bytes(np.minimum(nearer, further).view(np.uint64), source.bits)
    staying = marks if instruction.opcode == "shl" else nearer.view(np.uint64)
    whole = wholly_undefined(staying, (source.bits - bits + 7) // 8) if bits < source.bits else CLEAN
    return registers.mark(instruction.writes[0], np.where(whole != 0, smeared(whole), moved))


def _convert(registers: Registers, instruction: Instruction) -> None:
    types = instruction.modifiers
    if len(types) != 2 or not instruction.reads or any(name[0] not in "us" for name in types):
        return _mix(registers, instruction)
    marks, bits = marks_read(registers, instruction, instruction.reads[0]), min(int(name[1:]) for name in types)
    return registers.mark(instruction.writes[0], smeared(_low_bytes(marks, bits)))


def _access(registers: Registers, instruction: Instruction) -> None:
    """The access itself moves the marks of its data."""
    for operand in instruction.operands:
        if isinstance(operand, Address):
            for number in registers_in(operand):
                report_register(registers, instruction, number, "address")


_RULES: dict[str, Callable[[Registers, Instruction], None]] = {
    "mov": _move,
    "selp": _select,
    "and": _and,
    "or": _or,
    "shl": _shift,
    "shr": _shift,
    "cvt": _convert,
    **dict.fromkeys(MEMORY_ACCESSES, _access),
}
