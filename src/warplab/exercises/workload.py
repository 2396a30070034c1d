"""Measures how much of a launch's work falls to its busiest thread.

Work is the elements of global and shared memory that a thread reads, plus those that it writes, each counted once. So
it does not depend on the compiler, on slow arithmetic or on reading an element twice, and idle work in the other
threads cannot hide it. Threads that take turns between barriers count as one: each phase adds its busiest thread's.
"""

from dataclasses import dataclass

import numpy as np

from warplab.analysis.context import BatchObserver
from warplab.analysis.keys import sort_key
from warplab.sim.events import Access, Array, Barrier, Batch, Halt, LoopTurns, Threads
from warplab.sim.regions import Region

_OFFSET_BITS, _USE_BITS = 32, 10
_MOST_PENDING = 1 << 20  # accesses kept before their repeats are dropped


@dataclass(frozen=True)
class Workload:
    """Of the block that has most."""

    work: int = 0  # over all phases
    block: int = 0
    thread: int = 0  # the busiest
    own_work: int = 0  # that thread's, which is less than `work` if threads take turns
    line: int | None = None  # where most of the work is


class WorkMeter(BatchObserver):
    def __init__(self) -> None:
        self.workload = Workload()
        self.most_accesses = 0  # by one thread, repeats included
        self._uses: dict[tuple[Region, bool], int] = {}

    def on_batch(self, batch: Batch) -> None:
        super().on_batch(batch)
        self._phase = np.zeros(batch.blocks, np.int32)  # the barriers that each block has passed
        self._accesses = np.zeros(batch.thread.size, np.int64)
        self._touches: list[tuple[Array, Array, Array]] = []  # who touched what, in which phase, on which line
        self._pending = 0

    def on_barrier(self, barrier: Barrier) -> None:
        for _, threads in barrier.arrivals:
            self._phase[self.batch.block[threads]] += 1

    def on_turns(self, turns: LoopTurns) -> bool:
        for event in turns.events:
            if isinstance(event, Access):
                self._note(event, turns.threads_of(event))
        return True

    def on_access(self, access: Access) -> None:
        self._note(access, access.threads)

    def _note(self, access: Access, threads: Threads) -> None:
        if access.region.space == "constant":
            return
        use = self._uses.setdefault((access.region, access.kind == "load"), len(self._uses)) % (1 << _USE_BITS)
        keys = sort_key(threads, access.offsets, _USE_BITS + _OFFSET_BITS) + (use << _OFFSET_BITS)
        phases = self._phase[self.batch.block[threads]]
        lines = np.full(keys.size, access.site.line or 0, np.int32)
        members = 1 if access.kind == "atomic" else len(access.values)
        self._touches += [(keys + member * access.width // members, phases, lines) for member in range(members)]
        np.add.at(self._accesses, threads, members)
        self._pending += members * keys.size
        if self._pending > _MOST_PENDING:
            self._touches, self._pending = [self._first_touches()], 0

    def on_batch_end(self, batch: Batch) -> None:
        if not self._touches:
            return
        keys, phases, lines = self._first_touches()
        self._touches = []
        self.most_accesses = max(self.most_accesses, int(self._accesses.max()))
        threads = (keys >> (_USE_BITS + _OFFSET_BITS)).astype(np.intp)
        blocks = batch.block[threads]
        work = _work_of_blocks(threads, phases, batch)
        block = int(work.argmax())
        if work[block] > self.workload.work:
            own = np.bincount(batch.thread[threads[blocks == block]])
            thread = int(own.argmax())
            line = int(np.bincount(lines[threads == block * batch.block_size + thread]).argmax())
            self.workload = Workload(int(work[block]), batch.first_block + block, thread, int(own.max()), line or None)

    def on_halt(self, halt: Halt) -> None:
        self.on_batch_end(self.batch)

    def _first_touches(self) -> tuple[Array, Array, Array]:
        keys, phases, lines = (np.concatenate(column) for column in zip(*self._touches, strict=True))
        keys, first = np.unique(keys, return_index=True)
        return keys, phases[first], lines[first]


def _work_of_blocks(threads: Array, phases: Array, batch: Batch) -> Array:
    """For each block, the sum over its phases of the most that one thread did."""
    turns, done = np.unique(sort_key(phases, threads), return_counts=True)
    block_phases = sort_key(turns >> 32, batch.block[(turns & 0xFFFFFFFF).astype(np.intp)])
    starts = np.flatnonzero(np.append(True, block_phases[1:] != block_phases[:-1]))
    return np.bincount((block_phases[starts] & 0xFFFFFFFF).astype(np.intp), np.maximum.reduceat(done, starts))
