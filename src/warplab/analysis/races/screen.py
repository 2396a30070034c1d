"""The first, cheap half of race detection: where could there be a race at all?

A cell is suspect when two threads touch it and one of them writes; in shared memory, between the same two barriers.
Most launches have no such cell, and need nothing more. For the others, `races` looks at the suspects alone.
"""

from dataclasses import dataclass, replace

import numpy as np

from warplab.analysis.context import BatchObserver
from warplab.analysis.races.shadow_memory import (
    ATOMIC,
    BLOCK_SCOPE,
    READ,
    MemoryKey,
    ShadowMemory,
    access_class,
    extent_of,
    memory_key,
    positions_of,
)
from warplab.sim.events import Access, Array, Barrier, Batch, LoopTurns
from warplab.sim.regions import Region

_MOST_DEFERRED = 1 << 22  # threads' reads


@dataclass
class Suspects:
    cell_size: int
    cells: Array  # bool; for shared memory, in any block's copy

    def merge(self, other: "Suspects") -> "Suspects":
        size = min(self.cell_size, other.cell_size)
        mine, theirs = (np.repeat(each.cells, each.cell_size // size) for each in (self, other))
        return Suspects(size, mine | theirs)


class _SharedScreen:
    """One shared region in one batch. Reads are put off, and cost nothing if no write comes before the next barrier."""

    def __init__(self, region: Region, batch: Batch) -> None:
        self.suspects: Suspects | None = None
        self.narrowest = 16
        self._batch = batch
        self._size = batch.blocks * extent_of(region)
        self._shadow: ShadowMemory | None = None
        self._marked = False
        self._reads: list[Access] = []
        self._deferred = 0

    def add(self, access: Access) -> None:
        self.narrowest = min(self.narrowest, access.width)
        if access_class(access) != READ:
            self._mark(access)
            return
        self._reads.append(access)
        self._deferred += access.threads.size + 100
        if self._deferred > _MOST_DEFERRED:
            self._mark_reads()

    def end_phase(self, blocks: Array | None) -> None:
        """These blocks, or all, pass a barrier or end."""
        if self._marked or blocks is not None:
            self._mark_reads()
        self._reads, self._deferred = [], 0
        if self._shadow is None or not self._marked:
            return
        shadow = self._shadow
        if shadow.any_shared:
            cells = np.logical_or.reduce(shadow.contended().reshape(self._batch.blocks, -1))
            if cells.any():
                found = Suspects(shadow.cell_size, cells)
                self.suspects = self.suspects.merge(found) if self.suspects else found
        shadow.clear(self._batch.blocks, slice(None) if blocks is None else blocks)
        if blocks is None:
            self._marked = shadow.any_shared = False

    def _mark_reads(self) -> None:
        for access in self._reads:
            self._mark(access)
        self._reads, self._deferred = [], 0

    def _mark(self, access: Access) -> None:
        if self._shadow is None:
            self._shadow = ShadowMemory(self._size, access.width)
        threads = access.threads.astype(np.int32) + 1
        self._shadow.mark(positions_of(access, self._batch), access.width, threads, access_class(access))
        self._marked = True


class RaceScreen(BatchObserver):
    def __init__(self, threads: int = 2**31 - 1) -> None:
        self._threads = threads  # at most, in the launch
        self.shadows: dict[Region, ShadowMemory] = {}  # of global and constant memory, over the whole launch
        self._screens: dict[MemoryKey, _SharedScreen] = {}
        self._shared_suspects: dict[MemoryKey, Suspects] = {}
        self._narrowest: dict[MemoryKey, int] = {}

    def on_batch(self, batch: Batch) -> None:
        super().on_batch(batch)
        first = batch.first_block * batch.block_size + 1
        self._numbers = np.arange(first, first + batch.thread.size, dtype=np.int32)

    def on_access(self, access: Access) -> None:
        self._add(access, everyone=access.threads.size == self._numbers.size)

    def on_turns(self, turns: LoopTurns) -> bool:
        for event in turns.events:
            assert isinstance(event, Access)
            self._add(replace(event, threads=turns.threads_of(event)), everyone=False)
        return True

    def _add(self, access: Access, everyone: bool) -> None:
        region = access.region
        if region.space == "shared":
            key = memory_key(region)
            if key not in self._screens:
                self._screens[key] = _SharedScreen(region, self.batch)
            self._screens[key].add(access)
            return
        if region not in self.shadows:
            self.shadows[region] = ShadowMemory(extent_of(region), access.width, self._threads)
        threads = self._numbers if everyone else self._numbers.take(access.threads)
        how = access_class(access)
        if how == ATOMIC and access.scope == "cta":
            how |= BLOCK_SCOPE
        self.shadows[region].mark(positions_of(access, self.batch), access.width, threads, how)

    def on_barrier(self, barrier: Barrier) -> None:
        arrived = sum(threads.size for _, threads in barrier.arrivals)
        passing = None
        if arrived + barrier.exited.size < self.batch.thread.size:
            passing = np.zeros(self.batch.blocks, bool)
            for _, threads in barrier.arrivals:
                passing[self.batch.block[threads]] = True
        for screen in self._screens.values():
            screen.end_phase(passing)

    def on_batch_end(self, batch: Batch) -> None:
        self._close_screens()
        for shadow in self.shadows.values():
            shadow.end_batch(is_last=(batch.first_block + batch.blocks) * batch.block_size >= self._threads)

    def suspects(self) -> dict[MemoryKey, Suspects]:
        """Cells here are no wider than any access to their memory."""
        self._close_screens()
        found: dict[MemoryKey, Suspects] = {}
        for key, suspects in self._shared_suspects.items():
            size = min(suspects.cell_size, self._narrowest[key])
            found[key] = Suspects(size, np.repeat(suspects.cells, suspects.cell_size // size))
        for region, shadow in self.shadows.items():
            if shadow.any_shared and (cells := shadow.contended()).any():
                found[region] = Suspects(shadow.cell_size, cells)
        return found

    def _close_screens(self) -> None:
        for key, screen in self._screens.items():
            screen.end_phase(None)
            self._narrowest[key] = min(screen.narrowest, self._narrowest.get(key, screen.narrowest))
            if screen.suspects is not None:
                known = self._shared_suspects.get(key)
                self._shared_suspects[key] = known.merge(screen.suspects) if known else screen.suspects
        self._screens = {}
