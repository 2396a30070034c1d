"""A small stand-in for CuPy, for machines with no GPU. Its kernels run on the simulator, and it never gives a time."""

import sys
from typing import Any

from warplab.standin import cuda, functions, methods, random
from warplab.standin.arrays import ndarray
from warplab.standin.dlpack import from_dlpack
from warplab.standin.errors import lacking
from warplab.standin.functions import (
    array,
    asarray,
    ascontiguousarray,
    asfortranarray,
    asnumpy,
    copy,
    copyto,
    empty,
    empty_like,
    full,
    full_like,
    ones,
    ones_like,
    zeros,
    zeros_like,
)
from warplab.standin.kernels import RawKernel, RawModule
from warplab.standin.memory import get_default_memory_pool
from warplab.standin.pinned_memory import get_default_pinned_memory_pool

__all__ = [
    "RawKernel",
    "RawModule",
    "array",
    "asarray",
    "ascontiguousarray",
    "asfortranarray",
    "asnumpy",
    "copy",
    "copyto",
    "cuda",
    "empty",
    "empty_like",
    "from_dlpack",
    "full",
    "full_like",
    "get_default_memory_pool",
    "get_default_pinned_memory_pool",
    "lib",
    "linalg",
    "ndarray",
    "ones",
    "ones_like",
    "random",
    "testing",
    "zeros",
    "zeros_like",
]
__version__ = "0+standin"


class _Submodule:
    def __init__(self, name: str, **members: Any) -> None:
        self._name = name
        vars(self).update(members)

    def __getattr__(self, name: str) -> Any:
        lacking(f"{self._name}.{name}")


_ASSERTIONS = ("assert_allclose", "assert_array_equal", "assert_array_almost_equal", "assert_array_less")
testing = _Submodule("testing", **{name: functions.assertion(name) for name in _ASSERTIONS})
linalg = _Submodule("linalg", norm=functions.norm)
lib = _Submodule("lib", stride_tricks=_Submodule("lib.stride_tricks", as_strided=functions.as_strided))

methods.install()


def _array_function(self: ndarray, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
    """NumPy's functions hand a device array on to ours of the same name."""
    if function.__module__ != "numpy":
        return NotImplemented
    return getattr(sys.modules[__name__], function.__name__)(*args, **kwargs)


ndarray.__array_function__ = _array_function  # type: ignore[attr-defined]


def __getattr__(name: str) -> Any:
    globals()[name] = functions.from_numpy(name)
    return globals()[name]
