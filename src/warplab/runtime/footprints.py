"""The bytes that an operation touches. Host and simulated device memory share this process's addresses."""

import weakref
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

Ranges = tuple[NDArray[np.int64], NDArray[np.int64]]


def merge(starts: NDArray[np.int64], ends: NDArray[np.int64]) -> Ranges:
    """The same bytes as ascending ranges that do not touch."""
    order = np.argsort(starts, kind="stable")
    starts, reach = starts[order], np.maximum.accumulate(ends[order])
    gaps = np.flatnonzero(starts[1:] > reach[:-1])
    return starts[np.r_[0, gaps + 1]], reach[np.r_[gaps, -1]]


class Footprint:
    """The bytes of a non-empty array; or only `ranges` of them, counted from its first byte."""

    def __init__(self, array: NDArray[Any], ranges: Ranges | None = None) -> None:
        self.low, self.high = byte_bounds(array)
        self._layout = None if array.flags.forc else (array.shape, array.strides, array.itemsize)
        self._ranges = ranges
        while isinstance(array.base, np.ndarray):
            array = array.base
        self._owner = weakref.ref(array)

    def ranges(self) -> Ranges:
        if self._ranges is None and self._layout is None:
            self._ranges = np.array([0]), np.array([self.high - self.low])
        elif self._ranges is None and self._layout is not None:
            shape, strides, item_size = self._layout
            starts = np.zeros(1, np.int64)
            for length, stride in zip(shape, strides, strict=True):
                starts = np.add.outer(starts, np.arange(length if stride else 1) * abs(stride)).ravel()
            self._ranges = merge(starts, starts + item_size)
        assert self._ranges is not None
        return self._ranges[0] + self.low, self._ranges[1] + self.low

    def shared_bytes(self, other: "Footprint") -> int:
        if self.high <= other.low or other.high <= self.low:
            return 0
        if self._owner() is None or other._owner() is None:
            return 0  # the address has been given to something new
        mine, theirs = self.ranges(), other.ranges()
        both = merge(np.r_[mine[0], theirs[0]], np.r_[mine[1], theirs[1]])
        return _length(mine) + _length(theirs) - _length(both)


def footprints(*arrays: NDArray[Any]) -> list[Footprint]:
    return [Footprint(array) for array in arrays if array.size]


def _length(ranges: Ranges) -> int:
    return int((ranges[1] - ranges[0]).sum())
