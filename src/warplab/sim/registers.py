"""One call's registers, as the running threads see them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from warplab.sim.events import Array, Threads

if TYPE_CHECKING:
    from warplab.sim.call_frames import Frame
    from warplab.sim.machine import Machine

POISON = 0x7FF8DEAD7FF8DEAD  # NaN as a float or a double, and no likely integer
UNSIGNED = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}
CLEAN = np.zeros(1, np.uint64)
_UNSET: dict[int, Array] = {8 * size: np.array([POISON], np.uint64).astype(dtype) for size, dtype in UNSIGNED.items()}
_UNSET[1] = np.zeros(1, bool)


class Registers(dict[int, Array]):
    """Maps a register's number to its values for `threads`: one each, or a single one where they all agree.

    A value may have any dtype of the register's width, and is never changed in place. The mapping is a cache in
    front of arrays that span the batch, so a loop that keeps its threads gathers and scatters nothing.
    Key `~number` holds the register's poison marks (see poison.py).
    """

    def __init__(self, machine: Machine, frame: Frame) -> None:
        super().__init__()
        self.machine = machine
        self.frame = frame
        self.threads: Threads = machine.everyone
        self.changed: set[int] = set()
        self.live: frozenset[int] = frozenset()
        self.marked: set[int] = set()  # registers that may hold poison for some thread
        self._stored: dict[int, Array] = {}
        self._private: set[int] = set()  # stored arrays that nothing else refers to

    def __missing__(self, key: int) -> Array:
        value = self._stored_value(key)
        if value.size > 1 and self.threads.size < value.size:
            value = value.take(self.threads)
        else:
            self._private.discard(key)
        self[key] = value
        return value

    def select(self, threads: Threads) -> None:
        if threads is self.threads:
            return
        for number in self.changed & self.live:
            if number in self:
                self._store(number)
            if ~number in self:
                self._store(~number)
        self.clear()
        self.changed.clear()
        self.threads = threads

    def each(self, value: Array) -> Array:
        """The value with an entry for every running thread."""
        return value if value.size == self.threads.size else value.repeat(self.threads.size)

    def marks(self, number: int) -> Array:
        return self[~number] if number in self.marked else CLEAN

    def mark(self, number: int, marks: Array) -> None:
        if marks is not CLEAN and np.count_nonzero(marks):
            self.marked.add(number)
            self[~number] = marks
        elif number in self.marked:
            self[~number] = CLEAN

    def _stored_value(self, key: int) -> Array:
        value = self._stored.get(key)
        if value is None:
            return CLEAN if key < 0 else _UNSET[self.frame.code.register_bits[key]]
        return value

    def _store(self, key: int) -> None:
        value, everyone = self[key], self.machine.everyone
        if self.threads.size == everyone.size:
            self._stored[key] = value
            self._private.discard(key)
            return
        if key not in self._private:
            old = self._stored_value(key)
            self._stored[key] = old.copy() if old.size > 1 else old.repeat(everyone.size)
            self._private.add(key)
        self._stored[key].view(value.dtype)[self.threads] = value
