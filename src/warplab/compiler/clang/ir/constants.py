"""A constant as the bytes that it has in memory."""

from dataclasses import dataclass

from warplab.compiler.clang.ir.model import (
    Composite,
    Constant,
    Global,
    IrInstruction,
    UntranslatableError,
    Value,
    root_and_offset,
)


@dataclass
class Image:
    data: bytearray
    addresses: dict[int, tuple[Global, int]]  # by position: what is pointed at, and how far into it


def image_of(constant: Value) -> Image:
    image = Image(bytearray(constant.type.size), {})
    _write(image, constant, 0)
    return image


def _write(image: Image, value: Value, position: int) -> None:
    if isinstance(value, Composite):
        for index, member in enumerate(value.members):
            _write(image, member, position + value.type.member(index)[0])
    elif isinstance(value, Constant):
        if value.bits:
            image.data[position : position + value.type.size] = value.bits.to_bytes(value.type.size, "little")
    elif isinstance(value, IrInstruction) and value.opcode in ("ptrtoint", "inttoptr"):
        _write(image, value.operands[0], position)
    else:
        target, offset = root_and_offset(value)
        if not isinstance(target, Global) or position % 8:
            raise UntranslatableError("this way of giving a variable an address as its first value")
        image.addresses[position] = target, offset
