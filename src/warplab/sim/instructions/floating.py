"""Floating-point arithmetic. Approximate instructions give the true value, which is within their stated error."""

import operator
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from warplab.sim.events import Array
from warplab.sim.instructions.decoder import Builder, Decoder, Executor
from warplab.sim.instructions.float_formats import clamped, decoded, encoded, float_source, halves_of, paired
from warplab.sim.instructions.rounding import (
    NO_ERROR,
    SMALLEST_NORMAL,
    Exact,
    by_fractions,
    canonical,
    exact_root,
    exact_sum,
    flushed,
    fused_float32,
    fused_float64,
)

FloatFunction = Callable[..., Array]


def _least(a: Array, b: Array) -> Array:
    """NaN loses to any number, and -0 is less than 0."""
    return np.where((a < b) | np.isnan(b) | ((a == b) & np.signbit(a)), a, b)


def _greatest(a: Array, b: Array) -> Array:
    return np.where((a > b) | np.isnan(b) | ((a == b) & np.signbit(b)), a, b)


# NumPy rounds these to nearest, in float32 and float64 alike.
_NATIVE: dict[str, FloatFunction] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "sqrt": np.sqrt,
    "rcp": np.reciprocal,
    "abs": np.abs,
    "neg": np.negative,
    "min": _least,
    "max": _greatest,
    "copysign": lambda sign, magnitude: np.copysign(magnitude, sign),
}
_APPROXIMATE: dict[str, FloatFunction] = {
    "rsqrt": lambda a: 1 / np.sqrt(a),
    "sin": np.sin,
    "cos": np.cos,
    "lg2": np.log2,
    "ex2": np.exp2,
    "tanh": np.tanh,
}
_AS_FRACTIONS: dict[str, Callable[..., Fraction]] = {
    "mul": operator.mul,
    "div": operator.truediv,
    "sqrt": exact_root,
    "rcp": lambda a: 1 / a,
    "fma": lambda a, b, c: a * b + c,
}


def _build(decoder: Decoder) -> Executor:
    function = _shortcut(decoder) or _through_doubles(decoder)
    return decoder.assign(function, [float_source(decoder, i) for i in range(1, len(decoder.operands))])


def _name(decoder: Decoder) -> str:
    return "fma" if decoder.opcode == "mad" else decoder.opcode


def _shortcut(decoder: Decoder) -> FloatFunction | None:
    """The forms that make up nearly all of a kernel, each in few NumPy calls."""
    name = _name(decoder)
    if decoder.type not in ("f32", "f64") or decoder.choice("rz", "rm", "rp", "sat", "NaN", "approx"):
        return None
    if decoder.type == "f64":
        return fused_float64 if name == "fma" else _NATIVE.get(name)
    if decoder.has("ftz") and name in ("fma", "mul", "div"):
        return _flushing(fused_float32 if name == "fma" else _NATIVE[name], _through_doubles(decoder))
    if name == "fma":
        return None
    native = _NATIVE[name]
    if name == "copysign":
        return native
    tidy = flushed if decoder.has("ftz") else canonical
    return lambda *values: tidy(native(*values))


def _flushing(quick: FloatFunction, careful: FloatFunction) -> FloatFunction:
    """A result that NumPy rounds up to the smallest normal float may be zero on a card."""

    def compute(*values: Array) -> Array:
        result = quick(*values)
        size = np.abs(result)
        if np.count_nonzero(size > SMALLEST_NORMAL) == result.size:
            return result
        return careful(*values) if np.count_nonzero(size == SMALLEST_NORMAL) else flushed(result)

    return compute


def _through_doubles(decoder: Decoder) -> FloatFunction:
    type_name, flush = decoder.type.removesuffix("x2"), decoder.has("ftz")
    mode = decoder.choice("rz", "rm", "rp", default="rn")
    exact = _exact_operation(decoder, mode)

    def compute(*values: Array) -> Array:
        value, error = exact(*(decoded(each, type_name, flush) for each in values))
        if decoder.has("relu"):
            value = np.where(value < 0, 0.0, value)
        if decoder.has("NaN"):
            value = np.where(np.isnan(sum(decoded(each, type_name) for each in values)), np.nan, value)
        result = encoded((value, error), type_name, mode, flush)
        return clamped(result) if decoder.has("sat") else result

    def compute_pair(*pairs: Array) -> Array:
        lows, highs = zip(*(halves_of(pair, type_name) for pair in pairs), strict=True)
        return paired(compute(*lows), compute(*highs))

    return compute_pair if decoder.type.endswith("x2") else compute


def _exact_operation(decoder: Decoder, mode: str) -> Callable[..., Exact]:
    name, is_double = _name(decoder), decoder.type == "f64"
    if name in ("add", "sub"):
        return lambda a, b: exact_sum(a, b if name == "add" else -b, mode)
    if is_double and mode != "rn":
        plain: FloatFunction = (lambda a, b, c: exact_sum(a * b, c, mode)[0]) if name == "fma" else _NATIVE[name]
        return lambda *values: by_fractions(_AS_FRACTIONS[name], plain(*values), *values)
    if name == "fma":
        return lambda a, b, c: exact_sum(a * b, c, mode)
    if name == "div" and decoder.has("approx"):
        # The card multiplies by a reciprocal, which is zero for the largest divisors.
        return lambda a, b: (a * flushed((1 / b).astype(np.float32)), NO_ERROR)
    function = _APPROXIMATE.get(name) or _NATIVE[name]
    if is_double and decoder.has("ftz"):
        return lambda a: (_upper_word(function(_upper_word(a))), NO_ERROR)
    # A double has enough bits that rounding it once more gives the right product, quotient or root.
    return lambda *values: (function(*values), NO_ERROR)


def _upper_word(double: Array) -> Array:
    return (double.view(np.uint64) >> 32 << 32).view(np.float64)


BUILDERS: dict[str, Builder] = dict.fromkeys((*_NATIVE, *_APPROXIMATE, "fma", "mad"), _build)
