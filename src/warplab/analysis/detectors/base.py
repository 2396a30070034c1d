"""What a detector is, and how it counts the threads that err alike."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from warplab.analysis.context import BatchObserver, LaunchContext
from warplab.english import plural
from warplab.findings import Finding
from warplab.sim.events import Array, Batch, Threads


class BlockFinding(NamedTuple):
    finding: Finding
    block: int  # the one that its message names


class Detector(BatchObserver):
    def __init__(self, context: LaunchContext) -> None:
        self.context = context

    def reports(self) -> list[BlockFinding]:
        raise NotImplementedError


@dataclass
class ThreadTally:
    """Counts the threads that make one mistake, each once, however often it makes it."""

    _earlier: int = 0
    _first_block: int = -1
    _marked: Array = field(default_factory=lambda: np.zeros(0, bool))

    def add(self, batch: Batch, threads: Threads) -> None:
        if batch.first_block != self._first_block:
            self._earlier = self.count
            self._first_block = batch.first_block
            self._marked = np.zeros(batch.thread.size, bool)
        self._marked[threads] = True

    @property
    def count(self) -> int:
        return self._earlier + int(np.count_nonzero(self._marked))

    @property
    def others(self) -> str:
        """A sentence, with its leading space, about all but the thread that the message names."""
        return f" {plural(self.count - 1, 'more thread')} did the same." if self.count > 1 else ""
