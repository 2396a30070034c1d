"""The one step of the assembler that is plain enough to copy: it does not load again what it has just loaded."""

from dataclasses import replace

from warplab.ptx.opcodes import Trait, having
from warplab.ptx.program import Body, Instruction, Operand, Register, registers_in

_SPACES = frozenset({"global", "shared"})
_MUST_HAPPEN = frozenset({"volatile", "relaxed", "acquire", "cv"})
_WRITES_MEMORY = having(Trait.WRITES_MEMORY)
_ENDS_A_RUN = having(Trait.BRANCH | Trait.CALL | Trait.FENCE)


def eliminate_redundant_loads(body: Body) -> Body:
    """A load becomes a move if straight-line code has made the same one, and nothing may have changed the value."""
    entries = {target for instruction in body.instructions for target in instruction.targets}
    held: dict[tuple[tuple[str, ...], Operand], Register] = {}
    instructions = []
    for position, instruction in enumerate(body.instructions):
        if position in entries or instruction.opcode in _ENDS_A_RUN:
            held = {}
        elif instruction.opcode in _WRITES_MEMORY:
            spaces = _SPACES.intersection(instruction.modifiers) or _SPACES
            held = {load: value for load, value in held.items() if spaces.isdisjoint(load[0])}

        target = _plain_load_target(instruction)
        load = (instruction.modifiers, instruction.operands[1]) if target else None
        if target and load and load in held and held[load].bits == target.bits:
            source = held[load]
            moved = ("mov", (f"b{target.bits}",), (target, source), instruction.line, (source.number,))
            instruction = Instruction(*moved, instruction.writes)
        elif target and load:
            held[load] = target

        for number in instruction.writes if held else ():
            held = {
                other: value
                for other, value in held.items()
                if number not in registers_in(other[1]) and (value.number != number or other == load)
            }
        instructions.append(instruction)
    return replace(body, instructions=instructions)


def _plain_load_target(instruction: Instruction) -> Register | None:
    modifiers = instruction.modifiers
    if instruction.opcode != "ld" or _SPACES.isdisjoint(modifiers) or not _MUST_HAPPEN.isdisjoint(modifiers):
        return None
    target = instruction.operands[0]
    return target if isinstance(target, Register) else None
