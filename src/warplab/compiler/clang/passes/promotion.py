"""Variables from the stack to registers, where the simulator is quicker, and sees one that was never set."""

from collections import defaultdict
from itertools import pairwise

from warplab.compiler.clang.ir.model import Block, Global, IrInstruction, Value, is_operation, root_and_offset
from warplab.compiler.clang.ir.types import VOID, Type

Uses = dict[tuple[int, int], list[tuple[Block, IrInstruction]]]  # the accesses to each part, by its offset and size


def promote_variables(function: Global) -> None:
    # An inlined method keeps `this` in a variable. Once that is gone, the object may be free to follow.
    while _promote(function):
        pass


def _promote(function: Global) -> bool:
    """Returns whether the address of another variable was forwarded."""
    replacements: dict[Value, Value] = {}
    for alloca, parts in _promotable(function).items():
        for accesses in parts.values():
            if not alloca.variable and (only := _only_value(accesses)):
                replacements.update((access, only) for _, access in accesses)
                continue
            slot = IrInstruction(_accessed(accesses[0][1]), "slot")
            for _, access in accesses:
                access.opcode, access.operands[0] = "get" if access.opcode == "load" else "set", slot
    function.substitute(replacements)
    return any(is_operation(root_and_offset(value)[0], "alloca") for value in replacements.values())


def _accessed(access: IrInstruction) -> Type:
    return access.operands[1].type if access.type is VOID else access.type


def _only_value(accesses: list[tuple[Block, IrInstruction]]) -> Value | None:
    """What a temporary holds, if it is set once and before every read."""
    (block, first), *reads = accesses
    if first.opcode != "store" or any(read.opcode != "load" or read.type != _accessed(first) for _, read in reads):
        return None
    value = first.operands[1]
    is_same_everywhere = is_operation(value, "alloca")
    return value if is_same_everywhere or all(other is block for other, _ in reads) else None


def _promotable(function: Global) -> dict[IrInstruction, Uses]:
    """Those that are only loaded and stored, always in the same parts. The reader's arrays keep their bounds."""
    uses: dict[Value, Uses] = {each: defaultdict(list) for each in function.operations() if each.opcode == "alloca"}
    for block in function.blocks if uses else ():
        for operation in block.operations:
            if operation.opcode == "getelementptr" and len(operation.operands) == 1:
                continue
            for position, operand in enumerate(operation.operands):
                root, offset = root_and_offset(operand)
                if root not in uses:
                    uses.pop(_word_of_bit_field(operation, operand), None)
                elif position == 0 and operation.opcode in ("load", "store"):
                    uses[root][offset + operation.offset, _accessed(operation).size].append((block, operation))
                else:
                    del uses[root]
    return {
        alloca: parts
        for alloca, parts in uses.items()
        if isinstance(alloca, IrInstruction)
        and not (alloca.variable and alloca.pointee.kind == "array")
        and all(sum(one) <= other[0] for one, other in pairwise([(0, 0), *sorted(parts), (alloca.pointee.size, 0)]))
        and all(offset >= 0 for offset, _ in parts)
    }


def _word_of_bit_field(operation: IrInstruction, operand: Value) -> Value:
    """The struct whose member this may be masking. Only in memory can a word be partly set."""
    if operation.opcode == "and" and isinstance(operand, IrInstruction) and operand.opcode == "load":
        root = root_and_offset(operand.operands[0])[0]
        if isinstance(root, IrInstruction) and root.pointee.is_aggregate:
            return root
    return operation
