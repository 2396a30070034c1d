"""The memory that a trial touches: whether its turns kept apart, and how to undo it."""

from dataclasses import dataclass

import numpy as np

from warplab.sim.addressing import Part
from warplab.sim.events import Array
from warplab.sim.instructions.memory_operand import Accessor
from warplab.sim.journal import SavedCells, save_cells
from warplab.sim.machine import Machine
from warplab.sim.regions import Region
from warplab.sim.registers import Registers

_SPARSEST = 16  # cells spanned for each one touched, beyond which they are numbered afresh


class Unsuitable(Exception):
    """The loop does something whose turns cannot run side by side."""


@dataclass(slots=True)
class _Touch:
    part: Part
    size: int
    count: int
    writes: bool

    def cells(self, cell_size: int) -> Array:
        """A row for each slot."""
        skipped, index = self.part.place(self.size)
        first = (np.broadcast_to(index, self.part.threads.shape) + skipped) * (self.size // cell_size)
        span = self.size * self.count // cell_size
        return first[:, None] + np.arange(span) if span > 1 else first[:, None]


class TrialJournal:
    def __init__(self, machine: Machine, own_stack: range) -> None:
        self.written: set[Region] = set()
        self._memory = machine.global_memory
        self._written_before = set(self._memory.written)
        self._own_stack = own_stack
        self._touches: dict[Region, list[_Touch]] = {}
        self._saved: list[SavedCells] = []

    def note(self, registers: Registers, accessor: Accessor, part: Part) -> None:
        region, writes = part.region, accessor.kind != "load"
        if accessor.order != "weak":
            raise Unsuitable
        if region.space == "local":
            # Each slot has a copy of the stack, so what must outlast a turn cannot be written there.
            if writes and region.base + part.first in self._own_stack:
                raise Unsuitable
            return
        self._touches.setdefault(region, []).append(_Touch(part, accessor.size, accessor.count, writes))
        if writes:
            self.written.add(region)
            self._saved += save_cells(part.store.cells(region, accessor.size, True), accessor, part)
            if (marks := accessor.kept_marks(part)) is not None:
                self._saved += save_cells(marks, accessor, part)

    def undo(self) -> None:
        for saved in reversed(self._saved):
            saved.restore()
        for allocation in self._memory.written.keys() - self._written_before:
            del self._memory.written[allocation]

    def first_clash(self, threads: int, turns: int) -> int:
        """The first turn that may have seen or left other values than it would in its own time, else `turns`."""
        return min((_first_clash(self._touches[region], threads, turns) for region in self.written), default=turns)


def _first_clash(touches: list[_Touch], threads: int, turns: int) -> int:
    cell_size = min(touch.size for touch in touches)
    cells, size = _numbered([touch.cells(cell_size) for touch in touches])
    rows = [
        (touch.writes, where, (touch.part.threads // threads)[:, None])
        for touch, where in zip(touches, cells, strict=True)
    ]
    last_writer, rewritten = np.full(size, -1, np.int32), np.zeros(size, bool)
    for writes, where, turn in rows:
        if writes:
            last_writer[where] = turn
    first = turns
    for writes, where, turn in sorted(rows, key=lambda row: not row[0]):
        writer = last_writer.take(where)
        if writes:
            rewritten[where[writer != turn]] = True
            clashes = turn > writer
        else:
            clashes = (writer >= 0) & (writer != turn)
            if (unsure := rewritten.take(where).any(axis=1)).any():
                first = min(first, int(turn[unsure].min()))
        if clashes.any():
            first = min(first, int(np.maximum(turn, writer)[clashes].min()))
    return first


def _numbered(cells: list[Array]) -> tuple[list[Array], int]:
    """The same cells with small numbers, and how many there may be."""
    low, high = min(int(each.min()) for each in cells), max(int(each.max()) for each in cells)
    if high - low < _SPARSEST * sum(each.size for each in cells):
        return [each - low for each in cells], high - low + 1
    distinct = np.unique(np.concatenate([each.ravel() for each in cells]))
    return [np.searchsorted(distinct, each) for each in cells], distinct.size
