"""Catches the host when it touches pinned or managed memory that queued work may still be using.

Simulated work is done at once, so the result would be right. The pages are protected until the host waits.
"""

import mmap
from dataclasses import dataclass

import numpy as np

from warplab.compiler.nvcc.sources import SourceLocation
from warplab.findings import Finding
from warplab.programs.child import Child, whole_pages
from warplab.programs.memory import Buffer, ProgramMemory
from warplab.programs.ordering import ProgramOrdering, QueuedWork
from warplab.runtime.footprints import Ranges
from warplab.runtime.queue_log import Operation

_OPEN, _CLOSED = mmap.PROT_READ | mmap.PROT_WRITE, 0


@dataclass(frozen=True)
class _Use:
    operation: Operation
    buffer: Buffer
    writes: bool
    ranges: Ranges  # from the buffer's start
    pages: range  # the bytes to protect


class PageGuards:
    def __init__(self, memory: ProgramMemory, ordering: ProgramOrdering, child: Child) -> None:
        self._memory, self._ordering, self._child = memory, ordering, child
        self._uses: dict[object, _Use] = {}
        self._stale: set[Buffer] = set()

    def note(self, operation: Operation, work: QueuedWork) -> None:
        for buffer in self._memory.shared():
            start = buffer.allocation.data.ctypes.data
            for writes, footprints in ((False, work.reads), (True, work.writes + work.atomics)):
                for footprint in (each for each in footprints if 0 <= each.low - start < buffer.size):
                    starts, ends = (edges - start for edges in footprint.ranges())
                    if starts.size and (pages := _pages_to_guard(int(starts[0]), int(ends[-1]), buffer)):
                        key = buffer, writes, operation.stream, int(starts[0]), int(ends[-1])
                        self._uses[key] = _Use(operation, buffer, writes, (starts, ends), pages)
                        self._stale.add(buffer)

    def update(self) -> None:
        for key, use in list(self._uses.items()):
            if self._ordering.is_over(use.operation) or use.buffer.pages is None:
                self._stale.add(self._uses.pop(key).buffer)
        while self._stale:
            buffer = self._stale.pop()
            if buffer.pages is not None:
                self._child.protect(buffer.address, len(buffer.pages), _OPEN)
            for use in sorted(self._uses_of(buffer), key=lambda use: use.writes):
                protection = _CLOSED if use.writes else mmap.PROT_READ
                self._child.protect(buffer.address + use.pages.start, len(use.pages), protection)

    def touched(self, buffer: Buffer, offset: int, here: SourceLocation | None) -> Finding | None:
        """The host has run into a guard. Lets it through, and says if those very bytes were in use."""
        uses = [use for use in self._uses_of(buffer) if offset in use.pages]
        # Where the page is closed, the fault does not say whether the host was writing.
        uses = [use for use in uses if use.writes] or uses
        use = next((use for use in uses if np.any((use.ranges[0] <= offset) & (offset < use.ranges[1]))), None)
        if use is None:
            self._child.protect(buffer.address + offset - offset % mmap.PAGESIZE, mmap.PAGESIZE, _OPEN)
            return None
        self._uses = {key: each for key, each in self._uses.items() if each.buffer is not buffer}
        self._stale.add(buffer)
        self.update()
        message = (
            f"the host {'uses' if use.writes else 'changes'} {buffer.described(here)} while "
            f"{self._ordering.described(use.operation, here)} may still be {'writing' if use.writes else 'reading'} "
            "it. That call only queued its work. Wait first, with cudaDeviceSynchronize or cudaStreamSynchronize."
        )
        return Finding("stream", "error", None, message, "host-does-not-wait")

    def _uses_of(self, buffer: Buffer) -> list[_Use]:
        return [use for use in self._uses.values() if use.buffer is buffer]


def _pages_to_guard(start: int, end: int, buffer: Buffer) -> range:
    """Files are read into one chunk of a pinned array while the next is in flight, and a guard would fail that."""
    inner = range(whole_pages(start), whole_pages(end) if end == buffer.size else end - end % mmap.PAGESIZE)
    return inner if buffer.kind == "pinned" and inner else range(start - start % mmap.PAGESIZE, whole_pages(end))
