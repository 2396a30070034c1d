"""A picture of a whole launch in bounded size, and the search for the thread that wrote an element."""

from collections import Counter

import numpy as np

from warplab.analysis.arrays import ArrayInfo, ArrayNames
from warplab.analysis.context import BatchObserver
from warplab.analysis.logs.records import ArrayOverview, Overview, ThreadAccess
from warplab.analysis.races.shadow_memory import ATOMIC, READ, SHARED, WRITTEN, ShadowMemory
from warplab.sim.events import Access, Array, Batch, Fault, LoopTurns
from warplab.sim.regions import Region

MOST_BINS = 1024
_PIECE = 1 << 18  # elements summarised at a time


class OverviewCollector(BatchObserver):
    """Counts idle threads and stray accesses. The rest of an overview is in the race screen's footprints."""

    def __init__(self, names: ArrayNames, blocks: int) -> None:
        self._names = names
        self._blocks_per_bin = -(-blocks // MOST_BINS)
        self._idle = np.zeros(-(-blocks // self._blocks_per_bin), np.int64)
        self._busy: Array | None = None  # None once every thread of the batch is
        self._before: Counter[ArrayInfo] = Counter()
        self._past: Counter[ArrayInfo] = Counter()

    def on_batch(self, batch: Batch) -> None:
        super().on_batch(batch)
        self._busy = np.zeros(batch.thread.size, bool)

    def on_batch_end(self, batch: Batch) -> None:
        if self._busy is not None:
            idle = batch.block_size - self._busy.reshape(batch.blocks, -1).sum(axis=1)
            np.add.at(self._idle, (batch.first_block + np.arange(batch.blocks)) // self._blocks_per_bin, idle)

    def on_access(self, access: Access) -> None:
        self._names.within(access.region, access.width)
        self._mark_busy(access)

    def on_turns(self, turns: LoopTurns) -> bool:
        for event in turns.events:
            assert isinstance(event, Access)
            self._names.within(event.region, event.width)
            if self._busy is not None:
                self._busy[turns.threads_of(event)] = True
        return True

    def on_fault(self, fault: Fault) -> None:
        self._mark_busy(fault)
        if fault.problem == "out-of-bounds" and fault.region is not None:
            for array, part in self._names.split(fault.region, fault.offsets, fault.width, fault.kind != "load"):
                before = fault.offsets[part] < array.start
                self._before[array] += int(before.sum())
                self._past[array] += int((~before).sum())

    def _mark_busy(self, event: Access | Fault) -> None:
        if event.threads.size == self.batch.thread.size:
            self._busy = None
        elif self._busy is not None:
            self._busy[event.threads] = True

    def overview(self, shadows: dict[Region, ShadowMemory]) -> Overview:
        by_array = {array: shadow for region, shadow in shadows.items() for array in self._names.within(region)}
        arrays = [array for array in self._names.arrays if array.space in ("global", "constant")]
        return Overview([self._summarise(a, by_array.get(a)) for a in arrays], self._blocks_per_bin, self._idle)

    def _summarise(self, array: ArrayInfo, shadow: ShadowMemory | None) -> ArrayOverview:
        flags = _flags_by_element(array, shadow)
        bin_size = max(1, -(-array.length // MOST_BINS))
        piece = bin_size * max(1, _PIECE // bin_size)
        counts = [_count_bins(flags[start : start + piece], bin_size) for start in range(0, flags.size or 1, piece)]
        read, written, touched, shared = np.concatenate(counts, axis=1)
        return ArrayOverview(array, bin_size, read, written, touched, shared, self._before[array], self._past[array])


def _count_bins(flags: Array, bin_size: int) -> Array:
    bins = (np.pad(flags, (0, -flags.size % bin_size)) if flags.size % bin_size else flags).reshape(-1, bin_size)
    wanted = (READ, WRITTEN | ATOMIC, READ | WRITTEN | ATOMIC, SHARED)
    return np.array([np.count_nonzero(bins & np.uint8(bits), axis=1) for bits in wanted])


def _flags_by_element(array: ArrayInfo, shadow: ShadowMemory | None) -> Array:
    if shadow is None or not array.length:
        return np.zeros(array.length, np.uint8)
    unit = int(np.gcd.reduce([shadow.cell_size, array.item_size, array.start]))
    flags = shadow.flags if unit == shadow.cell_size else np.repeat(shadow.flags, shadow.cell_size // unit)
    flags = flags[array.start // unit : array.stop // unit]
    if unit == array.item_size:
        return flags
    merged: Array = np.bitwise_or.reduce(flags.reshape(array.length, -1), axis=1)
    return merged


class LastWriter(BatchObserver):
    def __init__(self, names: ArrayNames, array: ArrayInfo, index: int) -> None:
        self.touch: ThreadAccess | None = None
        self._names, self._array, self._index = names, array, index

    def on_access(self, access: Access) -> None:
        array = self._array
        if access.kind == "load" or array not in self._names.within(access.region, access.width):
            return
        start = array.start + self._index * array.item_size
        hits = access.threads[(access.offsets < start + array.item_size) & (access.offsets + access.width > start)]
        if hits.size:
            self.touch = ThreadAccess(*self.locate(hits[-1]), access.site.line, access.kind, array, self._index)
