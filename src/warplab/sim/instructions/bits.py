"""Logic, shifts and bit fields. NumPy, like PTX, shifts everything out when the count reaches the width."""

import numpy as np

from warplab.sim.events import Array
from warplab.sim.instructions.decoder import Builder, Decoder, Executor
from warplab.sim.registers import UNSIGNED

_REVERSED_BYTES = np.array([int(f"{byte:08b}"[::-1], 2) for byte in range(256)], np.uint8)
_NONE_FOUND = np.uint32(0xFFFFFFFF)
_PERMUTE_MODES = {
    "f4e": (0x3210, 0x4321, 0x5432, 0x6543),
    "b4e": (0x5670, 0x6701, 0x7012, 0x0123),
    "rc8": (0x0000, 0x1111, 0x2222, 0x3333),
    "ecl": (0x3210, 0x3211, 0x3222, 0x3333),
    "ecr": (0x0000, 0x1110, 0x2210, 0x3210),
    "rc16": (0x1010, 0x3232, 0x1010, 0x3232),
}


def _unsigned(value: Array) -> Array:
    return value.view(UNSIGNED[value.itemsize])


def _count(amount: Array, value: Array) -> Array:
    return np.minimum(amount, 8 * value.itemsize).astype(value.dtype)


def _shift(decoder: Decoder) -> Executor:
    shift = np.left_shift if decoder.opcode == "shl" else np.right_shift
    return decoder.compute(lambda value, amount: shift(value, _count(amount, value)), decoder.type, "u32")


def _joined(low: Array, high: Array) -> Array:
    return high.astype(np.uint64) << 32 | low


def _funnel_shift(decoder: Decoder) -> Executor:
    def shift(low: Array, high: Array, amount: Array) -> Array:
        amount = np.minimum(amount, 32) if decoder.has("clamp") else amount & 31
        return (_joined(low, high) >> (32 - amount if decoder.has("l") else amount)).astype(np.uint32)

    return decoder.compute(shift)


def _bit_length(value: Array) -> Array:
    for step in (1, 2, 4, 8, 16, 32):
        value = value | value >> step
    return np.asarray(np.bitwise_count(value), np.uint32)


def _find_highest(decoder: Decoder) -> Executor:
    def find(value: Array) -> Array:
        length = _bit_length(_unsigned(np.where(value < 0, ~value, value)))
        return np.where(length == 0, _NONE_FOUND, decoder.bits - length if decoder.has("shiftamt") else length - 1)

    return decoder.compute(find)


def _reverse(value: Array) -> Array:
    return _REVERSED_BYTES[value.byteswap().view(np.uint8)].view(value.dtype)


def _low_ones(length: Array, like: Array) -> Array:
    return ~(~np.zeros(1, like.dtype) << _count(length, like))


def _extract(value: Array, position: Array, length: Array) -> Array:
    position, length = position & 0xFF, length & 0xFF
    shifted, ones = value >> _count(position, value), _low_ones(length, value)
    if value.dtype.kind == "u":
        return shifted & ones
    is_negative = (length > 0) & (shifted >> _count(length - 1, value) & 1 == 1)
    return np.where(is_negative, shifted | ~ones, shifted & ones)


def _insert(field: Array, value: Array, position: Array, length: Array) -> Array:
    shift = _count(position & 0xFF, value)
    ones = _low_ones(length & 0xFF, value) << shift
    return value & ~ones | field << shift & ones


def _bit_mask(decoder: Decoder) -> Executor:
    def mask(position: Array, length: Array) -> Array:
        if decoder.has("wrap"):
            position, length = position & 31, length & 31
        return _low_ones(length, length) << _count(position, length)

    return decoder.compute(mask)


def _extend(decoder: Decoder) -> Executor:
    def extend(value: Array, length: Array) -> Array:
        return _extract(value, np.zeros(1, np.uint32), length & 31 if decoder.has("wrap") else np.minimum(length, 32))

    return decoder.compute(extend, decoder.type, "u32")


def _find_nth(mask: Array, base: Array, offset: Array) -> Array:
    mask, base, offset = (value[:, None] for value in np.broadcast_arrays(mask, base, offset))
    positions = base.astype(np.int64) + np.sign(offset) * np.arange(32)
    is_set = (positions >= 0) & (positions < 32) & (mask >> np.clip(positions, 0, 31) & 1 == 1)
    is_nth = is_set & (is_set.cumsum(axis=1) == np.maximum(np.abs(offset), 1))
    found = np.take_along_axis(positions, is_nth.argmax(axis=1)[:, None], axis=1)[:, 0]
    return np.where(is_nth.any(axis=1), found.astype(np.uint32), _NONE_FOUND)


def _permute_bytes(decoder: Decoder) -> Executor:
    mode = decoder.choice(*_PERMUTE_MODES)

    def permute(low: Array, high: Array, selectors: Array) -> Array:
        if mode:
            selectors = np.array(_PERMUTE_MODES[mode], np.uint32)[selectors & 3]
        source = _joined(low, high)
        result: Array = np.zeros(1, np.uint64)
        for i in range(4):
            selector = selectors >> 4 * i
            byte = source >> 8 * (selector & 7) & 0xFF
            result = result | np.where(selector & 8, (byte >> 7) * 0xFF, byte) << 8 * i
        return result.astype(np.uint32)

    return decoder.compute(permute)


def _look_up_logic(a: Array, b: Array, c: Array, table: Array) -> Array:
    result = np.zeros(1, np.uint32)
    for row in range(8):
        if int(table[0]) >> row & 1:
            result = result | (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c)
    return result


BUILDERS: dict[str, Builder] = {
    "and": lambda decoder: decoder.compute(np.bitwise_and),
    "or": lambda decoder: decoder.compute(np.bitwise_or),
    "xor": lambda decoder: decoder.compute(np.bitwise_xor),
    "not": lambda decoder: decoder.compute(np.invert),
    "cnot": lambda decoder: decoder.compute(lambda a: (a == 0).astype(a.dtype)),
    "lop3": lambda decoder: decoder.compute(_look_up_logic),
    "shl": _shift,
    "shr": _shift,
    "shf": _funnel_shift,
    "popc": lambda decoder: decoder.compute(lambda a: np.bitwise_count(a).astype(np.uint32)),
    "clz": lambda decoder: decoder.compute(lambda a: decoder.bits - _bit_length(a)),
    "bfind": _find_highest,
    "brev": lambda decoder: decoder.compute(_reverse),
    "bfe": lambda decoder: decoder.compute(_extract, decoder.type, "u32", "u32"),
    "bfi": lambda decoder: decoder.compute(_insert, decoder.type, decoder.type, "u32", "u32"),
    "bmsk": _bit_mask,
    "szext": _extend,
    "fns": lambda decoder: decoder.compute(_find_nth, "u32", "u32", "s32"),
    "prmt": _permute_bytes,
}
