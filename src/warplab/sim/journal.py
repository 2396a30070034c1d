"""Journals see each access just before it is made. They serve the simulator itself, and are seldom on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from warplab.sim.events import Array

if TYPE_CHECKING:
    from warplab.sim.addressing import Part
    from warplab.sim.instructions.memory_operand import Accessor
    from warplab.sim.registers import Registers


class Journal(Protocol):
    def note(self, registers: Registers, accessor: Accessor, part: Part) -> None: ...


@dataclass(slots=True)
class SavedCells:
    """What some cells held before a write."""

    cells: Array
    index: Array
    old: Array

    @property
    def changed(self) -> bool:
        return bool((self.cells.take(self.index) != self.old).any())

    def restore(self) -> None:
        self.cells[self.index] = self.old


def save_cells(cells: Array, accessor: Accessor, part: Part) -> list[SavedCells]:
    places = (part.place(accessor.size, member) for member in range(accessor.count))
    return [SavedCells(cells[skipped:], index, cells[skipped:].take(index)) for skipped, index in places]
