"""The array's operators, and its many methods that differ only in the NumPy function behind them."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from warplab.standin.arrays import call, elementwise, ndarray

Method = Callable[..., Any]

_ARITHMETIC = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "truediv": np.true_divide,
    "floordiv": np.floor_divide,
    "mod": np.remainder,
    "pow": np.power,
    "matmul": np.matmul,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "lshift": np.left_shift,
    "rshift": np.right_shift,
}
_COMPARISONS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}
_UNARY = {"neg": np.negative, "pos": np.positive, "abs": np.absolute, "invert": np.invert}
_ON_HOST = "item tolist tobytes __bool__ __int__ __float__ __complex__ __repr__ __str__ __format__"
_VIEWING = "reshape ravel transpose swapaxes squeeze view diagonal"
_COMPUTING = (
    "all any argmax argmin argsort clip conj conjugate cumprod cumsum dot flatten max mean min nonzero prod repeat "
    "round std sum take trace var"
)


def _forward(ufunc: Any) -> Method:
    return lambda self, *other: elementwise(ufunc, self, *other)


def _reflected(ufunc: Any) -> Method:
    return lambda self, other: elementwise(ufunc, other, self)


def _in_place(ufunc: Any) -> Method:
    return lambda self, other: elementwise(ufunc, self, other, out=self)


def _on_host(name: str) -> Method:
    return lambda self, *args: getattr(self.get(), name)(*args)


def _viewing(name: str) -> Method:
    return lambda self, *args, **options: self.derive(name, operator.methodcaller(name, *args, **options))


def _computing(name: str) -> Method:
    return lambda self, *args, **options: call(name, getattr(np.ndarray, name), self, *args, **options)


def install() -> None:
    for name, ufunc in (_ARITHMETIC | _COMPARISONS | _UNARY).items():
        setattr(ndarray, f"__{name}__", _forward(ufunc))
    for name, ufunc in _ARITHMETIC.items():
        setattr(ndarray, f"__r{name}__", _reflected(ufunc))
        setattr(ndarray, f"__i{name}__", _in_place(ufunc))
    for names, make in ((_ON_HOST, _on_host), (_VIEWING, _viewing), (_COMPUTING, _computing)):
        for name in names.split():
            setattr(ndarray, name, make(name))
