"""`cupy.random`. The distributions are CuPy's, but not the numbers: those come from NumPy."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from warplab.standin.arrays import compute, ndarray
from warplab.standin.errors import Partial, lacking


class Generator(Partial):
    def __init__(self, seed: int | None = None) -> None:
        self._numbers = np.random.default_rng(seed)

    def _draw(self, distribution: str, *args: Any, **options: Any) -> ndarray:
        return compute("random", getattr(self._numbers, distribution), *args, **options)

    def random(self, size: Any = None, dtype: DTypeLike = float) -> ndarray:
        return self._draw("random", () if size is None else size, dtype)

    def standard_normal(self, size: Any = None, dtype: DTypeLike = float) -> ndarray:
        return self._draw("standard_normal", () if size is None else size, dtype)

    def uniform(self, low: float = 0.0, high: float = 1.0, size: Any = None, dtype: DTypeLike = float) -> ndarray:
        return self._draw("uniform", low, high, size).astype(dtype, copy=False)

    def integers(
        self, low: int, high: int | None = None, size: Any = None, dtype: DTypeLike = np.int64, endpoint: bool = False
    ) -> ndarray:
        return self._draw("integers", low, high, size, dtype, endpoint)


_shared = Generator()
default_rng = Generator
random = random_sample = _shared.random
standard_normal = _shared.standard_normal
uniform = _shared.uniform


def seed(seed: int | None = None) -> None:
    _shared._numbers = np.random.default_rng(seed)


def rand(*size: int, dtype: DTypeLike = float) -> ndarray:
    return random(size, dtype)


def randn(*size: int, dtype: DTypeLike = float) -> ndarray:
    return standard_normal(size, dtype)


def randint(low: int, high: int | None = None, size: Any = None, dtype: DTypeLike = np.int64) -> ndarray:
    return _shared.integers(low, high, size, dtype)


def normal(loc: float = 0.0, scale: float = 1.0, size: Any = None, dtype: DTypeLike = float) -> ndarray:
    return _shared._draw("normal", loc, scale, size).astype(dtype, copy=False)


def permutation(a: int | ndarray) -> ndarray:
    return _shared._draw("permutation", a)


def __getattr__(name: str) -> Any:
    lacking(f"random.{name}")
