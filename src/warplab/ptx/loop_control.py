"""Which registers decide the path through a loop. If they repeat, the loop never ends."""

from warplab.ptx.control_flow import Loop
from warplab.ptx.opcodes import BRANCHES, Trait, having
from warplab.ptx.program import Address, Instruction, ParameterSlot

_READS_THE_WORLD = having(Trait.READS_MEMORY | Trait.SEES_LANES)


def steering_registers(loop: Loop) -> frozenset[int] | None:
    """The registers that alone decide the path through the loop, or None if memory or other threads have a say."""
    instructions = [instruction for block in loop.blocks for instruction in block]
    writers: dict[int, list[Instruction]] = {}
    for instruction in instructions:
        for number in instruction.writes:
            writers.setdefault(number, []).append(instruction)

    pending = [number for branch in instructions if branch.opcode in BRANCHES for number in branch.reads]
    steering = set(pending)
    while pending:
        for writer in writers.get(pending.pop(), []):
            if not _is_repeatable(writer):
                return None
            pending += set(writer.reads) - steering
            steering.update(writer.reads)
    return frozenset(steering)


def _is_repeatable(instruction: Instruction) -> bool:
    source = instruction.operands[-1]
    if instruction.opcode in _READS_THE_WORLD:
        return isinstance(source, Address) and isinstance(source.base, ParameterSlot)
    return True
