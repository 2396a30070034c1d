"""The special functions of CUDA's math library, which NumPy lacks: error, gamma and Bessel functions."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from warplab.sim.events import Array

_ROOT_TWO = math.sqrt(2)
_NODES = 96
_ASYMPTOTIC_FROM = 25.0
_ASYMPTOTIC_TERMS = 20


def one_by_one(function: Callable[..., float]) -> Callable[..., Array]:
    """Python raises where C gives an infinity or NaN."""

    def guarded(*values: float) -> float:
        try:
            return function(*values)
        except OverflowError:
            return math.inf
        except ValueError:
            return math.nan

    return np.vectorize(guarded, otypes=[np.float64])


def _is_pole(a: float) -> bool:
    return a <= 0 and (a == -math.inf or a == math.floor(a))


def _normal_quantile(p: float) -> float:
    from statistics import NormalDist  # slow to import, and seldom needed

    return math.copysign(math.inf, p - 0.5) if p in (0, 1) else NormalDist().inv_cdf(p)


def _inverse_erf(a: float) -> float:
    x = -_normal_quantile((1 - abs(a)) / 2) / _ROOT_TWO
    if abs(a) < 0.5:  # the subtraction lost digits, and a step of Newton's method finds them again
        x -= (math.erf(x) - abs(a)) * math.sqrt(math.pi) / 2 * math.exp(x * x)
    return math.copysign(x, a)


def _scaled_erfc(a: float) -> float:
    if not a >= 5:
        return math.exp(a * a) * math.erfc(a)
    fraction = a
    for depth in range(60, 0, -1):
        fraction = a + depth / 2 / fraction
    return 1 / (fraction * math.sqrt(math.pi))


@cache
def _quadrature() -> tuple[Array, Array]:
    """Nodes and weights between 0 and 1."""
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    return (nodes + 1) / 2, weights / 2


def _integral(function: Callable[[Array], Array], end: float) -> float:
    nodes, weights = _quadrature()
    return float(function(end * nodes) @ weights) * end


def _asymptotic_series(order: int, ratio: complex) -> complex:
    total = term = 1 + 0j
    for k in range(1, _ASYMPTOTIC_TERMS):
        term *= ratio * (4 * order**2 - (2 * k - 1) ** 2) / (8 * k)
        total += term
    return total


def _hankel(order: int, a: float) -> complex:
    """J + iY of a positive number: by Bessel's integrals, or far out by Hankel's expansion."""
    if a == math.inf:
        return 0j
    if a >= _ASYMPTOTIC_FROM:
        wave = complex(math.cos(a), math.sin(a)) * (-1j) ** (order + 0.5)
        return math.sqrt(2 / math.pi / a) * wave * _asymptotic_series(order, 1j / a)
    first = _integral(lambda t: np.cos(a * np.sin(t) - order * t), math.pi)
    second = _integral(lambda t: np.sin(a * np.sin(t) - order * t), math.pi)
    tail = _integral(lambda t: 2 * (np.sinh(t) if order else 1) * np.exp(-a * np.sinh(t)), math.asinh(50 / a))
    return complex(first, second - tail) / math.pi


def _first_kind(order: int, a: float) -> float:
    if abs(a) < 1e-4:
        return a / 2 - a**3 / 16 if order else 1 - a * a / 4
    return _hankel(order, abs(a)).real * (math.copysign(1, a) if order else 1)


def _second_kind(order: int, a: float) -> float:
    return _hankel(order, a).imag if a > 0 else -math.inf if a == 0 else math.nan


def _modified(order: int, a: float) -> float:
    if abs(a) >= _ASYMPTOTIC_FROM:
        size = (
            math.exp(abs(a) - math.log(2 * math.pi * min(abs(a), 1e300)) / 2)
            * _asymptotic_series(order, -1 / abs(a)).real
        )
        return math.copysign(size, a) if order else size
    return sum((a / 2) ** (2 * k + order) / math.factorial(k) / math.factorial(k + order) for k in range(50))


_OF_ONE_NUMBER: dict[str, Callable[[float], float]] = {
    "erf": math.erf,
    "erfc": math.erfc,
    "erfcx": _scaled_erfc,
    "erfinv": _inverse_erf,
    "erfcinv": lambda a: -_normal_quantile(a / 2) / _ROOT_TWO,
    "normcdf": lambda a: math.erfc(-a / _ROOT_TWO) / 2,
    "normcdfinv": _normal_quantile,
    "lgamma": lambda a: math.inf if _is_pole(a) else math.lgamma(a),
    "tgamma": lambda a: math.copysign(math.inf, a) if a == 0 else math.gamma(a),
    **{f"j{order}": partial(_first_kind, order) for order in (0, 1)},
    **{f"y{order}": partial(_second_kind, order) for order in (0, 1)},
    **{f"cyl_bessel_i{order}": partial(_modified, order) for order in (0, 1)},
}
FUNCTIONS = {name: one_by_one(function) for name, function in _OF_ONE_NUMBER.items()}
