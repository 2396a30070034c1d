"""Copies, structs and under-aligned accesses, as loads and stores of aligned scalars.

The pieces remember their origin, and `merging` joins again what the card can move at once.
"""

from collections.abc import Iterator

from warplab.compiler.clang.ir.constants import image_of
from warplab.compiler.clang.ir.model import (
    Builder,
    Constant,
    Global,
    IrInstruction,
    Value,
    callee_name,
    declare_function,
    number,
    root_and_offset,
)
from warplab.compiler.clang.ir.types import POINTER, VOID, Type, integer

Piece = tuple[int, Type]  # at its offset

_LONGEST_UNROLLED = 256  # pieces
_COPIES = ("llvm.memcpy", "llvm.memmove", "llvm.memset")


def split_accesses(function: Global) -> None:
    _copy_struct_arguments(function)
    replacements: dict[Value, Value] = {}
    for block in function.blocks:
        operations, block.operations = block.operations, []
        for operation in operations:
            build = Builder(block.operations, operation.line)
            if operation.opcode == "load" and not _is_whole(operation.type, operation.align):
                replacements[operation] = _load(build, operation, operation.type, 0)
            elif operation.opcode == "store" and not _is_whole(operation.operands[1].type, operation.align):
                _store(build, operation, operation.operands[1], 0)
            elif not (callee_name(operation).startswith(_COPIES) and _unroll_copy(build, operation)):
                block.operations.append(operation)
    function.substitute(replacements)


def alignment_at(align: int, offset: int) -> int:
    return min(align, offset & -offset) if offset else align


def _copy_struct_arguments(function: Global) -> None:
    """A struct that is passed by value is the function's own, to change or to point at."""
    by_value = {argument: argument.by_value for argument in function.arguments if argument.by_value}
    copies: dict[Value, Value] = {
        argument: IrInstruction(POINTER, "alloca", pointee=struct, align=max(argument.align, struct.align))
        for argument, struct in by_value.items()
    }
    function.substitute(copies)
    build = Builder([], None)
    for argument, struct in by_value.items():
        copy = copies[argument]
        assert isinstance(copy, IrInstruction)
        build.operations.append(copy)
        if not function.is_kernel:
            call = build.add("call", VOID, declare_function(_COPIES[0]), copy, argument, number(POINTER, struct.size))
            call.indices = (copy.align, copy.align)
            continue
        for offset, type_ in _members_and_padding(struct):
            piece = build.add("parameter", type_, argument)
            piece.offset = offset
            whole = IrInstruction(VOID, "store", [copy], align=copy.align)
            _store(build, whole, piece, offset)
    function.blocks[0].operations[:0] = build.operations


def _is_whole(type_: Type, align: int) -> bool:
    return not type_.is_aggregate and type_.bits == 8 * type_.size <= 8 * min(align, 8)


def _tiles(start: int, end: int, widest: int) -> Iterator[Piece]:
    while start < end:
        size = min(alignment_at(widest, start), 1 << (end - start).bit_length() - 1)
        yield start, integer(8 * size)
        start += size


def _members_and_padding(struct: Type) -> list[Piece]:
    """Padding counts, since it may be a member of another arm of a union."""
    pieces, end = [], 0
    for offset, scalar in struct.scalars():
        pieces += [*_tiles(end, offset, 8), (offset, scalar)]
        end = offset + scalar.size
    return [*pieces, *_tiles(end, struct.size, 8)]


def _access(build: Builder, whole: IrInstruction, type_: Type, offset: int, *stored: Value) -> IrInstruction:
    piece = build.add("store" if stored else "load", VOID if stored else type_, whole.operands[0], *stored)
    piece.offset, piece.align, piece.flags, piece.origin = offset, alignment_at(whole.align, offset), whole.flags, whole
    return piece


def _parts(whole: IrInstruction, scalar: Type, offset: int) -> Iterator[Piece]:
    return _tiles(0, -(-scalar.bits // 8), min(alignment_at(whole.align, offset), 8))


def _load(build: Builder, whole: IrInstruction, type_: Type, offset: int) -> Value:
    if _is_whole(type_, alignment_at(whole.align, offset)):
        return _access(build, whole, type_, offset)
    if type_.is_aggregate:
        members = map(type_.member, range(type_.count))
        return build.aggregate(type_, [_load(build, whole, member, offset + step) for step, member in members])
    parts = [(8 * step, _access(build, whole, part, offset + step)) for step, part in _parts(whole, type_, offset)]
    return build.joined(list(parts), type_)


def _store(build: Builder, whole: IrInstruction, value: Value, offset: int) -> None:
    type_ = value.type
    if _is_whole(type_, alignment_at(whole.align, offset)):
        _access(build, whole, type_, offset, value)
    elif type_.is_aggregate:
        for index in range(type_.count):
            _store(build, whole, build.member(value, index), offset + type_.member(index)[0])
    else:
        word = build.resized(value, integer(type_.bits))
        for step, part in _parts(whole, type_, offset):
            shifted = build.add("lshr", word.type, word, 8 * step) if step else word
            _access(build, whole, part, offset + step, build.resized(shifted, part))


def _unroll_copy(build: Builder, call: IrInstruction) -> bool:
    """A `memcpy` or `memset`, unless it is long or of unknown length. All is read before anything is written."""
    _, target, source, length, *volatile = call.operands
    if not isinstance(length, Constant) or length.signed > 8 * _LONGEST_UNROLLED:
        return False
    is_fill = source.type.kind == "int"
    flags = frozenset("volatile" for each in volatile if isinstance(each, Constant) and each.bits)
    writing = IrInstruction(VOID, "store", [target], flags, align=call.indices[0])
    reading = IrInstruction(VOID, "load", [source], flags, align=call.indices[not is_fill])
    pieces = _pieces_of_copy(length.signed, min(writing.align, reading.align), target, source)
    if len(pieces) > _LONGEST_UNROLLED or (is_fill and not isinstance(source, Constant)):
        return False
    known = (
        bytes([source.bits or 0]) * length.signed if is_fill and isinstance(source, Constant) else _known_bytes(source)
    )
    values = [
        _load(build, reading, type_, offset)
        if known is None
        else Constant(type_, int.from_bytes(known[offset : offset + type_.size], "little"))
        for offset, type_ in pieces
    ]
    for (offset, _), value in zip(pieces, values, strict=True):
        _store(build, writing, value, offset)
    return True


def _pieces_of_copy(length: int, align: int, *ends: Value) -> list[Piece]:
    """Members where the type is known. Padding goes together with a member, or it would count as a value never set."""
    for end in ends:
        if isinstance(end, IrInstruction) and end.pointee.size == length and end.pointee is not VOID:
            scalars = list(end.pointee.scalars())
            if sum(scalar.size for _, scalar in scalars) < length:
                return list(_tiles(0, length, min(align, 8)))
            if len(scalars) <= _LONGEST_UNROLLED:
                return scalars
    return list(_tiles(0, length, 4 if align > 8 else align))


def _known_bytes(source: Value) -> bytearray | None:
    """Clang keeps a local array's first values in a table, which the reader never declared."""
    table, offset = root_and_offset(source)
    if isinstance(table, Global) and table.is_private and table.initializer:
        image = image_of(table.initializer)
        return None if image.addresses else image.data[offset:]
    return None
