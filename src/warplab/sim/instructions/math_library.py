"""CUDA's math library, for a compiler that has none: `math.exp.ftz.f32 d, a` is `expf`.

Each function is computed in doubles and rounded once, which lies within the error that CUDA states for its own.
"""

import math
from collections.abc import Callable

import numpy as np

from warplab.sim.events import Array
from warplab.sim.instructions import math_library_special as special
from warplab.sim.instructions.decoder import Builder, Decoder, Executor
from warplab.sim.instructions.float_formats import float_source
from warplab.sim.instructions.rounding import SMALLEST_NORMAL, canonical, flushed

_FARTHEST_EXPONENT = 5000


def _sin_pi(a: Array) -> Array:
    """Whole turns are taken off exactly, so that a whole number gives zero."""
    nearest = np.rint(a)
    sine = np.sin(np.pi * (a - nearest)) * np.where(nearest % 2, -1, 1)
    return np.where(sine == 0, np.copysign(0, a), sine)


def _cos_pi(a: Array) -> Array:
    nearest = np.rint(a)
    return np.asarray(np.sin(np.pi * (0.5 - np.abs(a - nearest))) * np.where(nearest % 2, -1, 1) + 0.0)


def _round_half_away(a: Array) -> Array:
    whole = np.trunc(a)
    return np.where(np.abs(a - whole) >= 0.5, whole + np.sign(a), whole)


def _exponent(a: Array) -> Array:
    return np.where(np.isfinite(a) & (a != 0), np.frexp(a)[1] - 1.0, np.log2(np.abs(a)))


def _scale(a: Array, exponent: Array) -> Array:
    return np.asarray(np.ldexp(a, np.clip(exponent, -_FARTHEST_EXPONENT, _FARTHEST_EXPONENT).astype(np.int32)))


def _next_normal(a: Array, towards: Array) -> Array:
    """Where subnormals are flushed, zero and the smallest normal float are neighbours."""
    step = np.nextafter(a, towards)
    return np.where((a == 0) & (step != 0), np.sign(step) * SMALLEST_NORMAL, flushed(step))


_FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ["sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh"]},
    "exp10": lambda a: np.power(10.0, a),
    "sinpi": _sin_pi,
    "cospi": _cos_pi,
    "cbrt": np.cbrt,
    "rcbrt": lambda a: 1 / np.cbrt(a),
    "pow": np.power,
    "hypot": np.hypot,
    "rhypot": lambda a, b: 1 / np.hypot(a, b),
    "fmod": np.fmod,
    "remainder": special.one_by_one(math.remainder),
    "fdim": lambda a, b: np.where(a <= b, 0.0, a - b),
    "round": _round_half_away,
    "logb": _exponent,
    "ldexp": _scale,
    **special.FUNCTIONS,
}


def _call(decoder: Decoder) -> Executor:
    name, dtype = decoder.modifiers[0], decoder.dtype
    sources = [float_source(decoder, position) for position in range(1, len(decoder.operands))]
    if name == "nextafter":
        return decoder.assign(_next_normal if decoder.has("ftz") else np.nextafter, sources)
    function = _FUNCTIONS[name]
    if decoder.type == "f64":
        return decoder.assign(function, sources)
    tidy = flushed if decoder.has("ftz") else canonical
    return decoder.assign(
        lambda *values: tidy(function(*(v.astype(np.float64) for v in values)).astype(dtype)), sources
    )


BUILDERS: dict[str, Builder] = {"math": _call}
