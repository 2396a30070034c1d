"""Recognises `if (v > *best) atomicMax(best, v);`, whose plain read only spares an atomic that would change nothing."""

from warplab.analysis.dataflow import Dataflow, dataflow_of
from warplab.ptx.control_flow import BasicBlock, ordered_blocks
from warplab.ptx.opcodes import BRANCHES, Trait, having
from warplab.ptx.program import Address, Function, Immediate, Instruction, Operand

_HAS_EFFECT = having(Trait.WRITES_MEMORY | Trait.CALL | Trait.COLLECTIVE)


def only_spares_an_atomic(function: Function, line: int | None) -> bool:
    """Whether that is all that the line does with what it reads from an atomicMax's or atomicMin's address.

    The function must be optimised, so that the atomic is inlined and one address is in one register.
    """
    flow = dataflow_of(function)
    targets = {_address(flow, each) for each in flow.instructions if _is_extreme(each)}
    reads = [each for each in flow.instructions if each.opcode == "ld" and _address(flow, each) in targets]
    blocks = {block.ending: block for block in ordered_blocks(flow.instructions)}
    peeks = [load for load in reads if _is_a_peek(flow, blocks, load)]
    if any(load.line == line for load in reads):
        return all(load in peeks for load in reads if load.line == line)
    # The optimiser has moved the read, and its line is that of the comparison alone.
    return any(each.opcode == "setp" and each.line == line for load in peeks for each in _dependants(flow, load))


def _is_a_peek(flow: Dataflow, blocks: dict[Instruction | None, BasicBlock], load: Instruction) -> bool:
    dependants = _dependants(flow, load)
    return all(
        each.opcode in BRANCHES
        and each in blocks
        and _guards_only_atomics(flow, blocks[each], _address(flow, load), dependants)
        for each in dependants
        if each.opcode in _HAS_EFFECT or each.opcode in BRANCHES
    )


def _is_extreme(instruction: Instruction) -> bool:
    return instruction.opcode in ("atom", "red") and not {"max", "min"}.isdisjoint(instruction.modifiers)


def _address(flow: Dataflow, instruction: Instruction) -> tuple[Operand, int]:
    address = next(operand for operand in instruction.operands if isinstance(operand, Address))
    base, offset = address.base, address.offset
    while (step := flow.definition(base)) and step.opcode == "add" and isinstance(step.operands[2], Immediate):
        base, offset = step.operands[1], offset + int(step.operands[2].value)
    return flow.origin(base), offset


def _dependants(flow: Dataflow, load: Instruction) -> set[Instruction]:
    """Follows the value through arithmetic and comparisons, to the instructions that act on it."""
    found, pending = {load}, [load]
    while pending:
        readers = {reader for number in pending.pop().writes for reader in flow.readers(number)} - found
        found |= readers
        pending += [reader for reader in readers if reader.opcode not in _HAS_EFFECT]
    return found


def _guards_only_atomics(
    flow: Dataflow, fork: BasicBlock, address: tuple[Operand, int], dependants: set[Instruction]
) -> bool:
    """Up to where its two ways join, they may leave nothing but such atomics' work, and a fresh copy of the value."""
    ways = [_onward(successor, fork) for successor in fork.successors]
    parted = [instruction for block in ways[0] ^ ways[1] for instruction in block]
    effects = [instruction for instruction in parted if instruction.opcode in _HAS_EFFECT]
    readers = {reader for instruction in parted for number in instruction.writes for reader in flow.readers(number)}
    return (
        bool(effects)
        and all(_is_extreme(effect) and _address(flow, effect) == address for effect in effects)
        and (readers - dependants).issubset(parted)
    )


def _onward(start: BasicBlock, fork: BasicBlock) -> set[BasicBlock]:
    """The blocks that threads may run from here, until they come to the fork again."""
    found, pending = {start}, [start]
    while pending:
        for successor in pending.pop().successors:
            if successor not in found and successor is not fork:
                found.add(successor)
                pending.append(successor)
    return found
