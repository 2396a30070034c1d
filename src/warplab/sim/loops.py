"""Watches loops, to prove early that one never ends and to name the one that used up the budget."""

from dataclasses import dataclass

import numpy as np

from warplab.sim.call_frames import Frame
from warplab.sim.events import Array, Site, Threads
from warplab.sim.translate import TranslatedBlock

_FIRST_LOOK = 64


@dataclass(slots=True)
class _Progress:
    threads: Threads
    turns: int = 0  # since threads last came in from outside
    entries: int = 0  # runs of the loop's first block, when last at its latch
    snapshot: list[Array] | None = None


class LoopWatch:
    def __init__(self) -> None:
        self._entries: dict[tuple[Frame, int], int] = {}
        self._progress: dict[tuple[Frame, TranslatedBlock], _Progress] = {}

    def enter(self, frame: Frame, header: TranslatedBlock) -> None:
        key = frame, header.order
        self._entries[key] = self._entries.get(key, 0) + 1

    def is_stuck(self, frame: Frame, latch: TranslatedBlock, threads: Threads) -> Threads | None:
        """The threads whose last turn changed nothing that steers the loop, if there are any."""
        progress = self._progress.get((frame, latch))
        entries = self._entries[frame, latch.successors[0].order]
        if progress is None or entries != progress.entries + 1:
            progress = self._progress[frame, latch] = _Progress(threads)
        before, previous_threads = progress.snapshot, progress.threads
        progress.entries, progress.threads, progress.snapshot = entries, threads, None
        progress.turns += 1

        is_time_to_look = progress.turns >= _FIRST_LOOK and progress.turns & (progress.turns - 1) == 0
        if latch.steering is None or not (is_time_to_look or before is not None):
            return None
        now = [frame.registers.each(frame.registers[number]) for number in latch.steering]
        if before is None:
            progress.snapshot = now
            return None
        earlier = np.minimum(np.searchsorted(previous_threads, threads), previous_threads.size - 1)
        same = previous_threads[earlier] == threads
        for old, new in zip(before, now, strict=True):
            same &= old[earlier].view(f"u{old.itemsize}") == new.view(f"u{new.itemsize}")
        return threads[same] if same.any() else None

    def longest(self) -> tuple[Site, Threads] | None:
        if not self._progress:
            return None
        (frame, latch), progress = max(self._progress.items(), key=lambda item: item[1].turns)
        return frame.site(latch.loop_test), progress.threads
