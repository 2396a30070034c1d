"""Arrays that a kernel reaches through an argument: a struct's pointer members, and a table's entries."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from warplab.analysis.binding.launch import ArrayArgument, DeviceView
from warplab.compiler.signatures import CType, Signature
from warplab.sim import AddressSpace

_MOST_POINTERS = 256  # of one argument; the arrays of any others go unnamed


def inner_arrays(
    signature: Signature, params: Sequence[bytes], values: Sequence[Any], memory: AddressSpace
) -> Iterator[ArrayArgument]:
    """Each under the name that the kernel would write: `to.p`, `rows[2]` or `layers[0].weights`."""
    for index, (parameter, encoded, value) in enumerate(zip(signature.parameters, params, values, strict=True)):
        name = parameter.name or f"argument {index + 1}"
        if isinstance(value, ArrayArgument) and value.pointee.size and holds_pointers(value.pointee):
            data = value.allocation.data[value.offset :]
            length = min(data.size // value.pointee.size, _MOST_POINTERS)
            table = CType("", "array", 0, target=value.pointee, shape=(length,))
            pointers = _pointers(table, name, 0)
        elif parameter.type.category == "struct":
            data, pointers = np.frombuffer(encoded, np.uint8), _pointers(parameter.type, name, 0)
        else:
            continue
        for path, offset, pointee in itertools.islice(pointers, _MOST_POINTERS):
            if view := view_from(int.from_bytes(data[offset : offset + 8].tobytes(), "little"), pointee, memory):
                yield ArrayArgument.of(view, index, path, pointee)


def view_from(address: int, pointee: CType, memory: AddressSpace) -> DeviceView | None:
    """All the memory from a bare address on, as the kernel will read it. None if the address is in no array."""
    allocation = memory.near(address)
    if allocation is None or not 0 <= (offset := address - allocation.base) <= allocation.size:
        return None
    numbers = pointee.numbers()
    dtype = numbers.pop() if len(numbers) == 1 else np.dtype(np.uint8)
    return DeviceView(allocation, offset, dtype, ((allocation.size - offset) // dtype.itemsize,), (dtype.itemsize,))


def holds_pointers(declared: CType) -> bool:
    if declared.category == "array" and declared.target:
        return holds_pointers(declared.target)
    return declared.category == "pointer" or any(holds_pointers(member.type) for member in declared.members)


def _pointers(declared: CType, path: str, offset: int) -> Iterator[tuple[str, int, CType]]:
    if declared.category == "pointer" and declared.target:
        yield path, offset, declared.target
    elif declared.category == "array" and declared.target and holds_pointers(declared.target):
        for number, place in enumerate(np.ndindex(declared.shape)):
            element = path + "".join(f"[{position}]" for position in place)
            yield from _pointers(declared.target, element, offset + number * declared.target.size)
    for member in declared.members:
        yield from _pointers(member.type, f"{path}.{member.name}" if member.name else path, offset + member.offset)
