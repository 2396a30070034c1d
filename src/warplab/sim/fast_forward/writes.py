"""The memory that a trial touches: whether its turns kept apart, and how to undo it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from warplab.ptx.program import Instruction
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
class Touch:
    instruction: Instruction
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


class Supplier(Protocol):
    """Takes charge of the order of the accesses to some regions."""

    regions: set[Region]

    def supply(self, touch: Touch, earlier: int) -> Array | None: ...


class TrialJournal:
    def __init__(self, machine: Machine, own_stack: range, supplier: Supplier | None) -> None:
        self.touches: list[Touch] = []
        self.written: set[Region] = set()
        self._memory = machine.global_memory
        self._written_before = set(self._memory.written)
        self._own_stack = own_stack
        self._supplier, self._supplied = supplier, 0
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
        self.touches.append(Touch(accessor.instruction, part, accessor.size, accessor.count, writes))
        if self._supplier and region in self._supplier.regions:
            part.supplied = None if writes else self._supplier.supply(self.touches[-1], self._supplied)
            self._supplied += 1
        if writes:
            self.written.add(region)
            self._saved += save_cells(part.store.cells(region, accessor.size, True), accessor, part)
            if (marks := accessor.kept_marks(part)) is not None:
                self._saved += save_cells(marks, accessor, part)

    def undo(self) -> None:
        while self._saved:
            self._saved.pop().restore()
        for allocation in self._memory.written.keys() - self._written_before:
            del self._memory.written[allocation]

    def first_clash(self, threads: int, turns: int) -> int:
        """The first turn that may have seen or left other values than it would in its own time, else `turns`."""
        regions = self.written - self._supplier.regions if self._supplier else self.written
        by_region = ([touch for touch in self.touches if touch.part.region is region] for region in regions)
        return min((_first_clash(touches, threads, turns) for touches in by_region), default=turns)


def _first_clash(touches: list[Touch], threads: int, turns: int) -> int:
    cell_size = min(touch.size for touch in touches)
    distinct, cells = numbered([touch.cells(cell_size) for touch in touches])
    rows = [
        (touch.writes, where, (touch.part.threads // threads)[:, None])
        for touch, where in zip(touches, cells, strict=True)
    ]
    last_writer, rewritten = np.full(distinct.size, -1, np.int32), np.zeros(distinct.size, bool)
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


def numbered(cells: list[Array]) -> tuple[Array, list[Array]]:
    """A short list that holds all these cells, and their places in it."""
    low, high = min(int(each.min()) for each in cells), max(int(each.max()) for each in cells)
    if high - low < _SPARSEST * sum(each.size for each in cells):
        return np.arange(low, high + 1), [each - low for each in cells]
    distinct = np.unique(np.concatenate([each.ravel() for each in cells]))
    return distinct, [np.searchsorted(distinct, each) for each in cells]
