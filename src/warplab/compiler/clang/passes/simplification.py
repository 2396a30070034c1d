"""Small rewrites that choose the card's instructions, and the removal of what they leave unused."""

from warplab.compiler.clang.ir.model import Builder, Global, IrInstruction, Value, has_effect

_HELPERS = frozenset({"alloca", "parameter", "getelementptr", "addrspacecast", "sext", "zext", "bitcast"})


def fuse_products(function: Global) -> None:
    """A product and a sum round once, as a fused multiply-add, wherever `contract` allows."""
    for block in function.blocks:
        operations, block.operations = block.operations, []
        products: set[Value] = set()
        for operation in operations:
            if "contract" in operation.flags and operation.opcode == "fmul":
                products.add(operation)
            elif "contract" in operation.flags and operation.opcode in ("fadd", "fsub"):
                _fuse(Builder(block.operations, operation.line), operation, products)
            block.operations.append(operation)


def _fuse(build: Builder, total: IrInstruction, products: set[Value]) -> None:
    side = next((side for side in (0, 1) if total.operands[side] in products), None)
    if side is None:
        return
    product, addend = total.operands[side], total.operands[1 - side]
    assert isinstance(product, IrInstruction)
    operands = [*product.operands, addend]
    if total.opcode == "fsub":
        negated = 0 if side else 2
        operands[negated] = build.add("fneg", total.type, operands[negated])
    total.opcode, total.operands = "fma", operands


def forward_members(function: Global) -> None:
    """What is taken out of an aggregate is what was put in."""
    replacements: dict[Value, Value] = {}
    for operation in function.operations():
        source = operation.operands[0] if operation.opcode == "extractvalue" and len(operation.indices) == 1 else None
        while isinstance(source, IrInstruction) and source.opcode == "insertvalue" and len(source.indices) == 1:
            if source.indices == operation.indices:
                replacements[operation] = source.operands[1]
                break
            source = source.operands[0]
    function.substitute(replacements)


def narrow_indices(function: Global) -> None:
    """A signed 32-bit index is widened by the same instruction that scales it."""
    for operation in function.operations():
        for position, index in enumerate(operation.operands) if operation.opcode == "getelementptr" else ():
            is_signed = isinstance(index, IrInstruction) and (index.opcode == "sext" or "nneg" in index.flags)
            if is_signed and isinstance(index, IrInstruction) and index.operands[0].type.bits == 32:
                operation.operands[position] = index.operands[0]


def remove_dead_code(function: Global, keep_written: bool) -> None:
    """With `keep_written`, whatever the source asks for still runs, even if nothing uses its result."""
    pending = [
        each for each in function.operations() if has_effect(each) or (keep_written and each.opcode not in _HELPERS)
    ]
    used: set[Value] = set(pending)
    while pending:
        for operand in pending.pop().operands:
            if operand not in used and isinstance(operand, IrInstruction):
                used.add(operand)
                pending.append(operand)
    for block in function.blocks:
        block.operations = [each for each in block.operations if each in used]
