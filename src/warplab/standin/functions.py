"""CuPy's NumPy-like functions: making arrays, moving them, and computing with them."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from warplab.standin import arrays
from warplab.standin.arrays import Host, call, compute, elementwise, ndarray, refuse_host_arrays, unwrap, update
from warplab.standin.current import current_device
from warplab.standin.errors import lacking
from warplab.standin.streams import Stream, queue_of

_SHARED_WITH_NUMPY = """
    bool_ int8 int16 int32 int64 uint8 uint16 uint32 uint64 intp uintp intc uintc int_ uint float16 float32 float64
    half single double complex64 complex128 generic number integer floating dtype finfo iinfo issubdtype promote_types
    e pi inf nan newaxis broadcast_shapes
"""
_FROM_NOTHING = "arange linspace logspace eye identity indices tri"
_VIEWING = """
    reshape ravel transpose swapaxes moveaxis squeeze expand_dims broadcast_to flip fliplr flipud diagonal real imag
    atleast_1d atleast_2d
"""
_COMPUTING = """
    all amax amin any argmax argmin argsort argwhere around array_equal average bincount clip convolve count_nonzero
    cumprod cumsum diag diff dot flatnonzero histogram inner isin max mean median meshgrid min nan_to_num nanmax nanmean
    nanmin nansum nonzero outer pad percentile prod ptp repeat roll round searchsorted sort std sum take
    take_along_axis tensordot tile trace tril triu unique var vdot where angle
"""
_JOINING = "concatenate stack hstack vstack column_stack"
_TAKING_HOST_ARRAYS = "allclose isclose einsum"
_DESCRIBING = "shape size ndim result_type can_cast may_share_memory shares_memory"


class _Function(functools.partial[Any]):
    """A class of its own, so that a fingerprint takes it for the library's code, as it does CuPy's function."""


def from_numpy(name: str) -> Any:
    """The stand-in's version of NumPy's `name`."""
    original: Any = getattr(np, name, None)
    if name in _SHARED_WITH_NUMPY.split():
        return original
    if isinstance(original, np.ufunc):
        return _Function(elementwise, original)
    for names, adapt in (
        (_FROM_NOTHING + " " + _TAKING_HOST_ARRAYS, compute),
        (_VIEWING, _view),
        (_COMPUTING, _compute_on_device),
        (_JOINING, _join),
        (_DESCRIBING, _describe),
    ):
        if name in names.split():
            return _Function(adapt, name, original)
    lacking(name)


def _view(name: str, function: Callable[..., Any], array: ndarray, *args: Any, **options: Any) -> ndarray:
    refuse_host_arrays(array)
    return asarray(array).derive(name, lambda view: function(view, *args, **options))


def _compute_on_device(name: str, function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    refuse_host_arrays(*args[:1], *(value for value in args[1:] if isinstance(value, np.ndarray)))
    return call(name, function, *args, **options)


def _join(name: str, function: Callable[..., Any], parts: Any, *args: Any, **options: Any) -> Any:
    parts = list(parts)
    refuse_host_arrays(*parts)
    return call(name, function, parts, *args, **options)


def _describe(name: str, function: Callable[..., Any], *args: Any) -> Any:
    return function(*unwrap(args, []))


def empty(shape: Any, dtype: DTypeLike = float, order: str = "C") -> ndarray:
    return ndarray(shape, dtype, order=order)


def full(shape: Any, fill_value: Any, dtype: DTypeLike | None = None, order: str = "C") -> ndarray:
    if dtype is None:
        dtype = np.asarray(unwrap(fill_value, [])).dtype
    return _filled(empty(shape, dtype, order), fill_value)


def zeros(shape: Any, dtype: DTypeLike = float, order: str = "C") -> ndarray:
    return _filled(empty(shape, dtype, order), 0)


def ones(shape: Any, dtype: DTypeLike = float, order: str = "C") -> ndarray:
    return _filled(empty(shape, dtype, order), 1)


def empty_like(prototype: Any, dtype: DTypeLike | None = None, order: str = "K", *, shape: Any = None) -> ndarray:
    model = unwrap(prototype, [])
    if shape is not None:
        return empty(shape, model.dtype if dtype is None else dtype, "F" if order == "F" else "C")
    return arrays.empty_like(model, order, dtype)


def full_like(prototype: Any, fill_value: Any, *args: Any, **options: Any) -> ndarray:
    return _filled(empty_like(prototype, *args, **options), fill_value)


def zeros_like(prototype: Any, *args: Any, **options: Any) -> ndarray:
    return full_like(prototype, 0, *args, **options)


def ones_like(prototype: Any, *args: Any, **options: Any) -> ndarray:
    return full_like(prototype, 1, *args, **options)


def _filled(array: ndarray, value: Any) -> ndarray:
    array[...] = value
    return array


def array(
    obj: Any, dtype: DTypeLike | None = None, copy: bool | None = True, order: Any = "K", *, blocking: bool = False
) -> ndarray:
    order = order or "K"
    if isinstance(obj, ndarray):
        return obj.astype(obj.dtype if dtype is None else dtype, order, copy=bool(copy))
    if isinstance(obj, list | tuple) and any(isinstance(item, ndarray) for item in obj):
        return compute("stack", np.array, obj, dtype)
    # CuPy copies straight from a pinned array, in its own time, unless it must convert it. Any other it stages, so
    # that it is free at once. A transposed array keeps its layout.
    is_pinned = isinstance(obj, np.ndarray) and current_device().host_memory.is_pinned(obj)
    host = np.array(obj, dtype, order=order, copy=None if is_pinned else True)
    if not host.flags.forc:
        host = np.ascontiguousarray(host)
    result = ndarray(host.shape, host.dtype.newbyteorder("="), order="C" if host.flags.c_contiguous else "F")
    result.set(host.astype(result.dtype, copy=False))
    if blocking:
        queue_of().synchronize("asarray")
    return result


def asarray(a: Any, dtype: DTypeLike | None = None, order: Any = None, *, blocking: bool = False) -> ndarray:
    return array(a, dtype, copy=False, order=order, blocking=blocking)


def ascontiguousarray(a: ndarray, dtype: DTypeLike | None = None) -> ndarray:
    refuse_host_arrays(a)
    return asarray(a, dtype, "C")


def asfortranarray(a: ndarray, dtype: DTypeLike | None = None) -> ndarray:
    refuse_host_arrays(a)
    return asarray(a, dtype, "F")


def asnumpy(
    a: Any, stream: Stream | None = None, order: Any = "C", out: Host | None = None, *, blocking: bool = True
) -> Host:
    return a.get(stream, order, out, blocking) if isinstance(a, ndarray) else np.asarray(a, order=order)


def copy(a: ndarray, order: str = "K") -> ndarray:
    refuse_host_arrays(a)
    return a.copy(order)


def copyto(dst: ndarray, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    if isinstance(src, np.ndarray) and src.size != 1:
        raise ValueError("non-scalar numpy.ndarray cannot be used for copyto. Use dst.set(src).")
    update("copy", np.copyto, dst, src, casting=casting, where=where)


def as_strided(x: ndarray, shape: Any = None, strides: Any = None) -> ndarray:
    view = ndarray(x.shape if shape is None else shape, x.dtype, x.data, x.strides if strides is None else strides)
    view.base = x
    return view


def norm(x: ndarray, *args: Any, **options: Any) -> ndarray:
    return _compute_on_device("norm", np.linalg.norm, x, *args, **options)


def assertion(name: str) -> Callable[..., None]:
    """One of `cupy.testing`'s checks, which take arrays from either side."""
    check = getattr(np.testing, name)
    return lambda actual, desired, *args, **options: check(asnumpy(actual), asnumpy(desired), *args, **options)
