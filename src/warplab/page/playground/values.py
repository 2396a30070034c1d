"""Numbers of any C type, from what the reader typed or chose."""

import math
import re
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warplab.compiler.signatures import CType
from warplab.page.fields import FieldError, whole_number

FILLS = {"count": "0, 1, 2, …", "zeros": "Zeros", "ones": "Ones", "random": "Random"}
Leaves = list[tuple[int, np.dtype[Any]]]
_BYTE = CType("void", "number", 1, np.dtype(np.uint8))
_DECIMAL = re.compile(r"([+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf|nan))f?", re.IGNORECASE)


def element_of(pointer: CType) -> CType:
    """What a pointer's array holds. Behind `void*` that is bytes."""
    return pointer.target if pointer.target and pointer.target.size else _BYTE


def leaves(declared: CType, start: int = 0) -> Leaves:
    """The offset and type of each number inside."""
    if declared.dtype is not None:
        return [(start, declared.dtype)] if declared.dtype.kind in "biuf" else []
    if declared.category == "array" and declared.target:
        offsets = range(start, start + declared.size, max(declared.target.size, 1))
        return [leaf for offset in offsets for leaf in leaves(declared.target, offset)]
    return [leaf for member in declared.members for leaf in leaves(member.type, start + member.offset)]


def filled(field: str, text: str, element: CType, shape: tuple[int, ...]) -> NDArray[Any]:
    """An array of elements. `text` is a key of FILLS, or numbers, which are repeated to the array's end."""
    length, parts = math.prod(shape), leaves(element)
    raw = np.zeros((length, element.size), np.uint8)
    rng = np.random.default_rng(zlib.crc32(field.encode()))
    words = re.findall(r"[^\s,;\[\]{}]+", text)
    if not words:
        raise FieldError(field, "write some numbers, with commas between.")
    for position, (offset, dtype) in enumerate(parts):
        places = np.arange(length, dtype=np.int64) * len(parts) + position
        column: NDArray[Any]
        if text == "random":  # small whole numbers, so that they can serve as indices
            column = rng.random(length) if dtype.kind == "f" else rng.integers(0, min(max(length, 1), 16), length)
        elif text in FILLS:
            column = places if text == "count" else np.full(length, int(text == "ones"))
        else:
            used, which = np.unique(places % len(words), return_inverse=True)
            column = np.array([_number(field, words[index], dtype) for index in used], dtype)[which]
        with np.errstate(over="ignore"):
            raw[:, offset : offset + dtype.itemsize] = column.astype(dtype).view(np.uint8).reshape(-1, dtype.itemsize)
    dtypes = element.numbers()
    whole = dtypes.pop() if len(dtypes) == 1 else np.dtype(np.uint8)
    return raw.view(whole).reshape(*shape[:-1], shape[-1] * element.size // whole.itemsize)


def scalar(field: str, text: str, declared: CType) -> Any:
    """A parameter that is passed by value. A struct takes its members' numbers in order."""
    if declared.dtype is not None and declared.dtype.kind in "biuf":
        return _number(field, text, declared.dtype)
    return np.void(filled(field, text, declared, (1,)).tobytes())


def _number(field: str, text: str, dtype: np.dtype[Any]) -> Any:
    if dtype.kind == "b":
        return np.bool_(whole_number(field, {"true": "1", "false": "0"}.get(text.lower(), text), 0, 1))
    if dtype.kind != "f":
        return dtype.type(whole_number(field, text, np.iinfo(dtype).min, np.iinfo(dtype).max))
    if not (decimal := _DECIMAL.fullmatch(text)):
        raise FieldError(field, f"{text[:40]!r} is not a number. Write one such as 2, -0.5 or 1e-3.")
    with np.errstate(over="ignore"):
        return dtype.type(float(decimal[1]))
