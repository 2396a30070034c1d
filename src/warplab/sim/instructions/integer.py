"""Integer arithmetic. It wraps, as NumPy's does."""

import numpy as np

from warplab.ptx.program import CARRY, Immediate, Register
from warplab.sim.events import Array
from warplab.sim.instructions.decoder import DTYPES, Builder, Decoder, Executor
from warplab.sim.memory import LOCAL_WINDOW
from warplab.sim.registers import UNSIGNED, Registers

_LOW_HALF = 0xFFFFFFFF


def _saturated(value: Array) -> Array:
    return np.clip(value, -(2**31), 2**31 - 1).astype(np.int32)


def _add_or_subtract(decoder: Decoder) -> Executor:
    combine = np.add if decoder.opcode == "add" else np.subtract
    if decoder.has("cc"):
        return _with_carry(decoder)
    if decoder.has("sat"):
        return decoder.compute(lambda a, b: _saturated(combine(a, b, dtype=np.int64)))
    return _local_array_address(decoder) or decoder.compute(combine)


def _local_array_address(decoder: Decoder) -> Executor | None:
    """The stack pointer plus an array's offset gives a pointer that is bound to that array."""
    _, base, offset = decoder.operands
    facts = decoder.facts
    if not (isinstance(base, Register) and base.number in facts.stack_pointers and isinstance(offset, Immediate)):
        return None
    if decoder.opcode != "add" or offset.value not in facts.local_arrays:
        return None
    name, size, item_size = facts.local_arrays[int(offset.value)]
    result, start = decoder.register(0).number, facts.depot + int(offset.value)

    def run(registers: Registers) -> None:
        address = registers.machine.local.array_address(name, registers.frame.stack + start, size, item_size)
        registers[result] = np.array([LOCAL_WINDOW + address], np.int64)

    return run


def _with_carry(decoder: Decoder) -> Executor:
    """Steps of arithmetic on numbers wider than a register."""
    result, unsigned = decoder.register(0).number, UNSIGNED[decoder.dtype.itemsize]
    sources = [decoder.source(i) for i in range(1, len(decoder.operands))]
    subtracts, takes_carry = decoder.opcode.startswith("sub"), decoder.opcode.endswith("c")
    product = high_product if decoder.has("hi") else np.multiply

    def run(registers: Registers) -> None:
        *factors, last = (source(registers) for source in sources)
        a, b = (product(*factors) if len(factors) == 2 else factors[0]).view(unsigned), last.view(unsigned)
        partial = a - b if subtracts else a + b
        carry = a < b if subtracts else partial < a
        total = partial
        if takes_carry:
            total = partial - registers[CARRY.number] if subtracts else partial + registers[CARRY.number]
            carry = carry | (total > partial if subtracts else total < partial)
        registers[result] = total
        if decoder.has("cc"):
            registers[CARRY.number] = carry

    return run


def _wide_product(a: Array, b: Array) -> Array:
    wide = f"{a.dtype.kind}{2 * a.itemsize}"
    return a.astype(wide) * b.astype(wide)


def high_product(a: Array, b: Array) -> Array:
    if a.itemsize < 8:
        return (_wide_product(a, b) >> 8 * a.itemsize).astype(a.dtype)
    x, y = a.view(np.uint64), b.view(np.uint64)
    x_low, x_high, y_low, y_high = x & _LOW_HALF, x >> 32, y & _LOW_HALF, y >> 32
    middle = x_high * y_low + (x_low * y_low >> 32)
    high: Array = x_high * y_high + (middle >> 32) + ((x_low * y_high + (middle & _LOW_HALF)) >> 32)
    if a.dtype.kind == "i":
        high = high - y * (a < 0) - x * (b < 0)
    return high.view(a.dtype)


def _product_of_24_bits(a: Array, b: Array, shift: int) -> Array:
    return (_wide_product(a << 8 >> 8, b << 8 >> 8) >> shift).astype(a.dtype)


def _multiply(decoder: Decoder) -> Executor:
    if decoder.has("cc"):
        return _with_carry(decoder)
    part, own = decoder.choice("lo", "hi", "wide"), decoder.type

    def product(a: Array, b: Array) -> Array:
        if decoder.opcode.endswith("24"):
            return _product_of_24_bits(a, b, 16 if part == "hi" else 0)
        return a * b if part == "lo" else high_product(a, b) if part == "hi" else _wide_product(a, b)

    if decoder.opcode.startswith("mul"):
        return decoder.compute(product)
    if decoder.has("sat"):
        return decoder.compute(lambda a, b, c: _saturated(product(a, b).astype(np.int64) + c))
    addend = f"{own[0]}{2 * decoder.bits}" if part == "wide" else own
    return decoder.compute(lambda a, b, c: product(a, b) + c, own, own, addend)


def _quotient(a: Array, b: Array) -> Array:
    """C rounds towards zero where NumPy rounds down. A GPU answers a division by zero with all ones."""
    if a.dtype.kind == "u" or (a.min() >= 0 and b.min() >= 0):
        return _unless_by_zero(a // b, b)
    return _unless_by_zero((a - np.fmod(a, b)) // b, b)


def _remainder(a: Array, b: Array) -> Array:
    # NumPy divides by a single number with vector code, but takes remainders one by one.
    return _unless_by_zero(a - _quotient(a, b) * b if b.size == 1 else np.fmod(a, b), b)


def _unless_by_zero(result: Array, divisor: Array) -> Array:
    if np.count_nonzero(divisor) == divisor.size:
        return result
    return np.where(divisor == 0, ~np.zeros(1, result.dtype), result)


def _dot_product(decoder: Decoder) -> Executor:
    a_type, b_type = decoder.types
    count = 4 if decoder.opcode == "dp4a" else 2
    first_byte = 2 if decoder.has("hi") else 0

    def fields(value: Array, type_name: str, size: int) -> Array:
        return np.ascontiguousarray(value).view(f"{DTYPES[type_name].kind}{size}").reshape(value.size, -1)

    def dot(a: Array, b: Array, c: Array) -> Array:
        products = fields(a, a_type, 4 // count).astype(np.int64) * fields(b, b_type, 1)[:, first_byte:][:, :count]
        return np.asarray(products.sum(axis=1) + c).astype(np.uint32)

    return decoder.compute(dot, "u32", "u32", "u32")


BUILDERS: dict[str, Builder] = {
    **dict.fromkeys(("add", "sub"), _add_or_subtract),
    **dict.fromkeys(("addc", "subc", "madc"), _with_carry),
    **dict.fromkeys(("mul", "mad", "mul24", "mad24"), _multiply),
    **dict.fromkeys(("dp4a", "dp2a"), _dot_product),
    "div": lambda decoder: decoder.compute(_quotient),
    "rem": lambda decoder: decoder.compute(_remainder),
    "abs": lambda decoder: decoder.compute(np.abs),
    "neg": lambda decoder: decoder.compute(np.negative),
    "min": lambda decoder: decoder.compute(np.minimum),
    "max": lambda decoder: decoder.compute(np.maximum),
    "sad": lambda decoder: decoder.compute(lambda a, b, c: np.maximum(a, b) - np.minimum(a, b) + c),
}
