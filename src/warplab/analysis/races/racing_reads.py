"""The very reads that race, and whether anything comes of their values."""

import numpy as np

from warplab.analysis.context import BatchObserver
from warplab.analysis.keys import sort_key
from warplab.analysis.races.shadow_memory import MemoryKey, lead_of, memory_key
from warplab.sim.events import Access, Array, Batch, PoisonUse

ReadSite = tuple[MemoryKey, int | None, int]  # the memory, the line and the width


def read_keys(threads: Array, positions: Array, width: int) -> Array:
    """Names reads by their thread in the grid and their shadow bytes, which are the same in every run."""
    return sort_key(threads, positions // width)


class RacingReads:
    def __init__(self) -> None:
        self._keys: dict[ReadSite, Array] = {}

    def __bool__(self) -> bool:
        return bool(self._keys)

    def add(self, site: ReadSite, keys: Array) -> None:
        self._keys[site] = np.union1d(self._keys.get(site, keys), keys)

    def among(self, access: Access, batch: Batch) -> Array | None:
        """For each thread of the access, whether its read is one of these. None if the line has none."""
        known = self._keys.get((memory_key(access.region), access.site.line, access.width))
        if known is None or access.kind != "load":
            return None
        threads = access.threads.astype(np.int64) + batch.first_block * batch.block_size
        keys = read_keys(threads, access.offsets + lead_of(access.region), access.width)
        return np.asarray(known[np.minimum(np.searchsorted(known, keys), known.size - 1)] == keys)


class ValueUsed(Exception):
    """A racing read's value matters, so the run need not go on."""


class ValueTracker(BatchObserver):
    """Has the simulator follow the reads' values as it follows undefined ones."""

    steers = True

    def __init__(self, reads: RacingReads) -> None:
        self._reads = reads

    def on_access(self, access: Access) -> None:
        access.taint = self._reads.among(access, self.batch)

    def on_poison(self, use: PoisonUse) -> None:
        if use.source.cause == "tainted":
            raise ValueUsed
