"""What budgets count beside the simulator's counters, so that no traffic escapes them by another name."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from warplab.analysis.arrays import ArrayNames
from warplab.analysis.binding.launch import BoundLaunch
from warplab.analysis.context import BatchObserver
from warplab.analysis.counters.collector import CounterCollector
from warplab.sim.events import Access, AccessKind, Array, Batch, LocalAccess, LoopTurns, Observer
from warplab.sim.regions import Region

ByLine = Counter[int | None]
SPILL_KEYS = ("computed_stores", "local_stores")


class AtomicTraffic(BatchObserver):
    """Counts each atomic as the write that it is, and as a read too if its result is used."""

    def __init__(self, bound: BoundLaunch, exempt: Collection[Region] = ()) -> None:
        self._bound, self._exempt = bound, exempt
        self._collectors: dict[AccessKind, CounterCollector] = {}

    def by_line(self, key: str) -> ByLine:
        """What atomics add to one of the counters."""
        kind: AccessKind = "load" if "_load" in key else "store"
        if f"_{kind}" not in key or kind not in self._collectors:
            return Counter()
        return Counter({line: counts[key] for line, counts in self._collectors[kind].counters().by_line.items()})

    def on_batch(self, batch: Batch) -> None:
        super().on_batch(batch)
        for collector in self._collectors.values():
            collector.on_batch(batch)

    def on_batch_end(self, batch: Batch) -> None:
        for collector in self._collectors.values():
            collector.on_batch_end(batch)

    def on_turns(self, turns: LoopTurns) -> bool:
        return True  # they hold no atomic

    def on_access(self, access: Access) -> None:
        if access.kind == "atomic" and access.region not in self._exempt:
            self._count_as("store", access)
            if access.result_used:
                self._count_as("load", access)

    def _count_as(self, kind: AccessKind, access: Access) -> None:
        if kind not in self._collectors:
            self._collectors[kind] = CounterCollector(ArrayNames(self._bound), self._bound.module, "optimised")
            self._collectors[kind].on_batch(self.batch)
        self._collectors[kind].on_access(replace(access, kind=kind))


class SpillCounter(Observer):
    """Counts the values that a kernel puts in memory where it could keep them in registers.

    `computed_stores` are the 32-bit words written to global or shared memory that are neither zero nor a copy from an
    input. Filling a tile costs none, however it is done, and a partial sum costs one each time that it is put back.
    """

    def __init__(self, inputs: Collection[Array]) -> None:
        words = (np.frombuffer(values.tobytes(), np.uint32, values.nbytes // 4) for values in inputs)
        self._given = np.unique(np.concatenate([np.array([0, 1 << 31], np.uint32), *words]))
        self.counts: dict[str, ByLine] = {key: Counter() for key in SPILL_KEYS}

    def on_turns(self, turns: LoopTurns) -> bool:
        for event in turns.events:
            if isinstance(event, Access):
                self.on_access(event)
            elif isinstance(event, LocalAccess):
                self.on_local_access(event)
        return True

    def on_access(self, access: Access) -> None:
        if access.kind != "load":
            members = access.values[1:] if access.kind == "atomic" else access.values
            words = np.concatenate([_words(member) for member in members])
            nearest = self._given[np.searchsorted(self._given, words, side="right") - 1]
            self.counts["computed_stores"][access.site.line] += int(np.count_nonzero(nearest != words))

    def on_local_access(self, access: LocalAccess) -> None:
        if access.kind != "load":
            self.counts["local_stores"][access.site.line] += access.threads.size


def _words(bits: Array) -> Array:
    return np.ascontiguousarray(bits).view(np.uint32) if bits.itemsize >= 4 else bits.astype(np.uint32)
