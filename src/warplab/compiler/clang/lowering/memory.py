"""Addresses, loads and stores, and variables in registers or on the stack."""

from warplab.compiler.clang.ir.model import Argument, Global, IrInstruction, Value, root_and_offset
from warplab.compiler.clang.ir.types import POINTER, Type, integer
from warplab.compiler.clang.lowering.arithmetic import resized
from warplab.compiler.clang.lowering.writer import Rule, Writer, ptx_type, symbol_of

_WIDEST_ACCESS = 16


def address(writer: Writer, pointer: Value, offset: int = 0) -> tuple[str, str]:
    """The modifier of its space, such as ".shared" or nothing, and the operand in brackets."""
    space = writer.space(pointer)
    root, step = root_and_offset(pointer)
    base = writer.symbol(root) if isinstance(root, Global) else writer.operand(root, space)
    return f".{space}" if space else "", f"[{base}+{offset + step}]" if offset + step else f"[{base}]"


def parameter_name(function: Global, index: int) -> str:
    return f"{symbol_of(function)}_param_{index}"


def _allocate(writer: Writer, operation: IrInstruction) -> None:
    # Whether a cast of a local array to float4 works on a card is a matter of luck. Here it does.
    size = operation.pointee.size
    offset = writer.reserve(
        size, max(operation.align, _WIDEST_ACCESS if size >= _WIDEST_ACCESS else min(size & -size, 8))
    )
    writer.frame_offsets[operation] = offset
    writer.hold(operation, writer.compute("add.u64", POINTER, "%SPL" if writer.space(operation) else "%SP", offset))


def _element_address(writer: Writer, operation: IrInstruction) -> None:
    base, *indices = operation.operands
    total = writer.operand(base, writer.space(operation))
    for index, scale in zip(indices, operation.scales, strict=True):
        if index.type.bits == 32 and scale < 2**31:
            step = writer.compute("mul.wide.s32", POINTER, writer.operand(index), scale)
        else:
            step = resized(writer, index, POINTER, "s")
            step = step if scale == 1 else writer.compute("mul.lo.u64", POINTER, step, scale)
        total = writer.compute("add.u64", POINTER, total, step)
    writer.hold(operation, writer.compute("add.u64", POINTER, total, operation.offset) if operation.offset else total)


def _access(writer: Writer, operation: IrInstruction, opcode: str, members: list[Type]) -> tuple[str, str]:
    """The instruction's name and its address. A vector's members all have the size of the smallest."""
    space, place = address(writer, operation.operands[0], operation.offset)
    unit = members[0] if len(set(members)) == 1 else _smallest(members)
    count = sum(member.size for member in members) // unit.size
    order = ".volatile" * ("volatile" in operation.flags)
    return f"{opcode}{order}{space}{f'.v{count}' * (count > 1)}.{ptx_type(unit, 'u')}", place


def _smallest(members: list[Type]) -> Type:
    return integer(min(member.bits for member in members))


def _group(operands: list[str]) -> str:
    return f"{{{', '.join(operands)}}}" if len(operands) > 1 else operands[0]


def _units(writer: Writer, member: Type, unit: Type) -> list[str]:
    return [writer.register(member if member.size == unit.size else unit) for _ in range(member.size // unit.size)]


def _load(writer: Writer, operation: IrInstruction) -> None:
    members = [scalar for _, scalar in operation.type.scalars()]
    name, place = _access(writer, operation, "ld", members)
    units = [_units(writer, member, _smallest(members)) for member in members]
    writer.emit(name, _group([register for each in units for register in each]), place)
    results = [
        writer.compute(f"mov.b{member.bits}", member, _group(each)) if len(each) > 1 else each[0]
        for member, each in zip(members, units, strict=True)
    ]
    writer.hold(operation, *results)


def _store(writer: Writer, operation: IrInstruction) -> None:
    values = operation.operands[1:]
    members, sources = [value.type for value in values], []
    unit = _smallest(members)
    for value in values:
        if value.type.size == unit.size:
            sources.append(writer.operand(value))
        else:
            sources += (units := _units(writer, value.type, unit))
            writer.emit(f"mov.b{value.type.bits}", _group(units), writer.operand(value))
    writer.emit(*_access(writer, operation, "st", members), _group(sources))


def _get(writer: Writer, operation: IrInstruction) -> None:
    (slot,) = operation.operands
    writer.hold(operation, writer.compute(f"mov.{ptx_type(operation.type)}", operation.type, writer.operand(slot)))


def _set(writer: Writer, operation: IrInstruction) -> None:
    slot, value = operation.operands
    writer.emit(f"mov.{ptx_type(value.type)}", writer.operand(slot), writer.operand(value))


def _piece_of_parameter(writer: Writer, operation: IrInstruction) -> None:
    (argument,) = operation.operands
    assert isinstance(argument, Argument)
    place = f"[{parameter_name(writer.function, argument.index)}+{operation.offset}]"
    writer.hold(operation, writer.compute(f"ld.param.{ptx_type(operation.type, 'u')}", operation.type, place))


RULES: dict[str, Rule] = {
    "alloca": _allocate,
    "getelementptr": _element_address,
    **dict.fromkeys(("load", "load_vector"), _load),
    **dict.fromkeys(("store", "store_vector"), _store),
    "get": _get,
    "set": _set,
    "parameter": _piece_of_parameter,
}
