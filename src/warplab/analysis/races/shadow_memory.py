"""Shadow memory that says which bytes were touched, how, and whether by more than one thread."""

import numpy as np

from warplab.sim.events import Access, Array, Batch
from warplab.sim.regions import Region

READ, WRITTEN, ATOMIC, SHARED, BLOCK_SCOPE = 1, 2, 4, 8, 16
WIDEST = 16
_FEW_CELLS = 1 << 18
_MOST_THREADS = 2**31 - 1

MemoryKey = Region | int

_FLAGS = np.arange(2 * BLOCK_SCOPE)
_CONTENDED = (_FLAGS & SHARED > 0) & (
    (_FLAGS & (WRITTEN | BLOCK_SCOPE) > 0) | (_FLAGS & (READ | ATOMIC) == READ | ATOMIC)
)


def access_class(access: Access) -> int:
    """READ, WRITTEN or ATOMIC. A `volatile` access is as plain as any other."""
    if access.kind == "atomic" or access.order not in ("weak", "volatile"):
        return ATOMIC
    return READ if access.kind == "load" else WRITTEN


def memory_key(region: Region) -> MemoryKey:
    """The same in every run of a launch, and for all the `extern __shared__` names of one memory."""
    return region.base if region.space == "shared" else region


def lead_of(region: Region) -> int:
    """Shadow memory starts this many bytes before the region, so that aligned accesses fall on whole cells."""
    return region.base % WIDEST


def extent_of(region: Region) -> int:
    return -(-(lead_of(region) + region.size) // WIDEST) * WIDEST


def positions_of(access: Access, batch: Batch) -> Array:
    """Shadow bytes. The copies of a shared region, one for each block of the batch, lie end to end."""
    region = access.region
    positions = access.offsets + lead_of(region) if lead_of(region) else access.offsets
    if region.space == "shared" and batch.blocks > 1:
        return positions + batch.block[access.threads] * extent_of(region)
    return positions


class ShadowMemory:
    """Cells are as wide as the narrowest access so far, so precision is by the byte at no cost to wider types.

    No thread outlives its batch, so of a large memory only the part that the batch touches needs its cells' owners.
    """

    def __init__(self, size: int, width: int, threads: int = _MOST_THREADS) -> None:
        self.cell_size = min(width, WIDEST)
        self.flags = np.zeros(size // self.cell_size, np.uint8)
        self.any_shared = False
        self._owner = np.zeros(0, np.uint16 if threads < 1 << 16 else np.int32)
        self._first_owned = 0

    def mark(self, positions: Array, width: int, threads: Array, how: int) -> None:
        """`threads` are numbers above 0."""
        if width < self.cell_size:
            self.flags = np.repeat(self.flags, self.cell_size // width)
            self._owner = np.repeat(self._owner, self.cell_size // width)
            self._first_owned *= self.cell_size // width
            self.cell_size = width
        span = width // self.cell_size
        if span > 1:
            threads = np.repeat(threads, span)
        first = int(positions[0])
        if positions[-1] - first == (positions.size - 1) * width and (positions[1:] - positions[:-1] == width).all():
            start = first // self.cell_size
            self._mark_run(slice(start, start + threads.size), threads, how)
            return
        cells = positions >> (self.cell_size.bit_length() - 1)
        self._mark_scattered(cells if span == 1 else (cells[:, None] + np.arange(span)).ravel(), threads, how)

    def contended(self) -> Array:
        """For each cell, whether two of its accesses might race."""
        contended = np.zeros(self.flags.size, bool)
        for start in range(0, self.flags.size if self.any_shared else 0, _FEW_CELLS):  # indices take 8 bytes each
            contended[start : start + _FEW_CELLS] = _CONTENDED.take(self.flags[start : start + _FEW_CELLS])
        return contended

    def clear(self, parts: int, which: Array | slice) -> None:
        self._own(0, self.flags.size)
        self.flags.reshape(parts, -1)[which] = 0
        self._owner.reshape(parts, -1)[which] = 0

    def end_batch(self, is_last: bool) -> None:
        if is_last or self._owner.size < self.flags.size:
            self._owner, self._first_owned = self._owner[:0].copy(), 0

    def _own(self, start: int, stop: int) -> None:
        """Make room for the owners of these cells."""
        old, first, size = self._owner, self._first_owned, self.flags.size
        if first <= start and stop <= first + old.size:
            return
        if old.size:
            start = max(start - old.size, 0) if start < first else first
            stop = min(stop + old.size, size) if stop > first + old.size else first + old.size
        if size <= _FEW_CELLS or stop - start > size // 8:
            start, stop = 0, size
        self._owner, self._first_owned = np.zeros(stop - start, old.dtype), start
        self._owner[max(first - start, 0) :][: old.size] = old

    def _mark_run(self, cells: slice, threads: Array, how: int) -> None:
        self._own(cells.start, cells.stop)
        owner, flags = self._owner[cells.start - self._first_owned : cells.stop - self._first_owned], self.flags[cells]
        if flags.any():
            shared = (owner != threads) & (flags != 0)
            if shared.any():
                flags |= shared.view(np.uint8) * np.uint8(SHARED)
                self.any_shared = True
        flags |= np.uint8(how)
        owner[:] = threads

    def _mark_scattered(self, cells: Array, threads: Array, how: int) -> None:
        flags = self.flags.take(cells)
        settled = np.uint8(how | SHARED)
        if self.any_shared and (flags & settled == settled).all():
            return
        if self._owner.size < self.flags.size:
            self._own(int(cells.min()), int(cells.max()) + 1)
        owned = cells - self._first_owned if self._first_owned else cells
        shared = (self._owner.take(owned) != threads) & (flags != 0) if flags.any() else False
        self._owner[owned] = threads
        shared = shared | (self._owner.take(owned) != threads)
        self.flags[cells] = flags | np.uint8(how)
        if shared.any():
            self.flags[cells[shared]] = flags[shared] | settled
            self.any_shared = True
