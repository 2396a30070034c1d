"""Recognises the code that sets a bit field, which reads a word that may be partly unwritten."""

from warplab.ptx.program import Instruction, Operand


def field_updates(instructions: list[Instruction]) -> frozenset[int]:
    """The registers that carry a word from `and` (and `or`) back to where it was loaded: how a bit field is set."""
    chains: dict[int, tuple[Operand, tuple[int, ...]]] = {}  # register: the word's address, and its way since
    found: set[int] = set()
    for each in instructions:
        if each.opcode == "ld" and len(each.writes) == 1:
            chains[each.writes[0]] = each.operands[1], ()
        elif each.opcode in ("and", "or", "st"):
            # The word is the first operand of `or`. Its second may be a field that was just read from another.
            for number in reversed([number for number in each.reads if number in chains]):
                address, way = chains[number]
                if each.opcode == "st" and each.operands[0] == address:
                    found.update(way)
                elif (each.opcode, len(way)) in (("and", 0), ("or", 1)):
                    chains[each.writes[0]] = address, way + each.writes
    return frozenset(found)
