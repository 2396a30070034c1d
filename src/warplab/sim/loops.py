"""Watches loops, to prove that one never ends, and to name the one that used up the budget.

Now and then a loop's state is noted, and compared with that of the next turns. Where registers alone decide its end,
their repeating is proof. Where memory has a say, a turn that changes none of it proves only that the threads are idle:
they will go round in the same way until some other thread writes what they read.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from warplab.ptx.loop_control import Steering
from warplab.ptx.program import Instruction
from warplab.sim.call_frames import Frame
from warplab.sim.events import Array, Site, Threads
from warplab.sim.journal import SavedCells, save_cells
from warplab.sim.machine import Machine
from warplab.sim.regions import Region
from warplab.sim.translate import TranslatedBlock

if TYPE_CHECKING:
    from warplab.sim.addressing import Part
    from warplab.sim.instructions.memory_operand import Accessor
    from warplab.sim.registers import Registers

FIRST_LOOK = 64
_LOOKS_APART = 4  # times as many turns
_LONGEST_ODD_PERIOD = 256  # periods that are powers of two show from one look to the next
_MOST_NOTES = 1000  # of a turn, after which its threads have probably left the loop


class Traffic:
    """A journal of the memory that steers one loop, and of all that anyone writes."""

    def __init__(self, frame: Frame, inputs: frozenset[Instruction]) -> None:
        self.read: set[Region] = set()
        self.written: set[Region] = set()
        self.notes_left: float = _MOST_NOTES
        self._frame, self._inputs = frame, inputs
        self._changed: set[Region] = set()
        self._last_write: tuple[Region, list[SavedCells]] | None = None

    def note(self, registers: Registers, accessor: Accessor, part: Part) -> None:
        self._settle()
        machine, region, frame = registers.machine, part.region, self._frame
        self.notes_left -= 1
        if self.notes_left < 0:
            machine.drop_journal(self)
        if region.space == "local":
            if region.base + part.first >= frame.stack + frame.code.frame_size:
                return  # a callee's, which lasts less than a turn
            region = machine.local.stack
        if accessor.kind != "store" and (accessor.instruction in self._inputs or self._is_callee(registers.frame)):
            self.read.add(region)
        if accessor.kind != "load":
            self.written.add(region)
            self._last_write = region, save_cells(part.store.cells(part.region, accessor.size, True), accessor, part)

    def add_changes(self, regions: set[Region]) -> None:
        self.written |= regions
        self._changed |= regions

    @property
    def is_disturbed(self) -> bool:
        self._settle()
        return not self._changed.isdisjoint(self.read)

    def _is_callee(self, frame: Frame) -> bool:
        own = self._frame.path
        return frame is not self._frame and frame.path[: len(own)] == own

    def _settle(self) -> None:
        if self._last_write and any(saved.changed for saved in self._last_write[1]):
            self._changed.add(self._last_write[0])
        self._last_write = None


@dataclass(slots=True)
class LoopRun:
    """Threads going round one loop, since any last came in from outside."""

    frame: Frame
    latch: TranslatedBlock
    threads: Threads
    entries: int = 0  # runs of the loop's first block, when last at its latch
    turns: int = 0
    next_look: int = FIRST_LOOK
    compare_until: int = 0
    snapshot: tuple[Threads, dict[int, Array]] | None = None
    traffic: tuple[Traffic, Traffic] | None = None  # of what steers the path, and of what steers the writes too

    @property
    def site(self) -> Site:
        return self.frame.site(self.latch.loop_test)

    @property
    def free_turns(self) -> int:
        """How many may pass unwatched."""
        return 0 if self.turns < self.compare_until else self.next_look - self.turns - 1


@dataclass(frozen=True)
class StuckThreads:
    threads: Threads
    until: Traffic | None = None  # is disturbed; None if nothing can end it


class LoopWatch:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._entries: dict[tuple[Frame, int], int] = {}
        self._runs: dict[tuple[Frame, TranslatedBlock], LoopRun] = {}

    def enter(self, frame: Frame, header: TranslatedBlock) -> None:
        key = frame, header.order
        self._entries[key] = self._entries.get(key, 0) + 1

    def turn(self, frame: Frame, latch: TranslatedBlock, threads: Threads) -> LoopRun:
        run = self._runs.get((frame, latch))
        entries = self._entries[frame, latch.successors[0].order]
        if run is None or entries != run.entries + 1 or threads.size > run.threads.size:
            run = self._runs[frame, latch] = LoopRun(frame, latch, threads)
        run.entries, run.threads = entries, threads
        run.turns += 1
        return run

    def repetition(self, run: LoopRun) -> StuckThreads | None:
        """The threads that are proved to go round again and again, if there are any."""
        if (run.turns > run.compare_until and run.turns < run.next_look) or not run.latch.steering:
            run.next_look = max(run.next_look, run.turns * _LOOKS_APART if run.turns >= run.next_look else 0)
            return None
        exits, path, effects = run.latch.steering
        found = None
        if run.snapshot and not exits.inputs:
            stuck = run.threads[_unchanged(run, exits)]
            found = StuckThreads(stuck) if stuck.size else None
        elif run.traffic:
            found = self._idleness(run, path, effects, *run.traffic)
        if found:
            del self._runs[run.frame, run.latch]
        elif run.turns >= run.next_look:
            self._look(run, exits, path, effects)
        return found

    def longest(self) -> LoopRun | None:
        return max(self._runs.values(), key=lambda run: run.turns, default=None)

    def _look(self, run: LoopRun, exits: Steering, path: Steering, effects: Steering) -> None:
        registers = run.frame.registers
        numbers = (effects if exits.inputs else exits).registers & run.latch.live
        run.snapshot = run.threads, {number: registers.each(registers[number]) for number in numbers}
        run.next_look = run.turns * _LOOKS_APART
        run.compare_until = run.turns + (1 if exits.inputs else min(max(run.turns >> 8, 1), _LONGEST_ODD_PERIOD))
        if exits.inputs:
            run.traffic = Traffic(run.frame, path.inputs), Traffic(run.frame, effects.inputs)
            self._machine.journals += run.traffic

    def _idleness(
        self, run: LoopRun, path: Steering, effects: Steering, of_path: Traffic, of_effects: Traffic
    ) -> StuckThreads | None:
        """A write that changed nothing this turn may do so in a later one, unless what it is made from repeats too."""
        run.traffic = None
        self._machine.drop_journal(of_path)
        self._machine.drop_journal(of_effects)
        if of_path.notes_left < 0 or not run.snapshot or run.snapshot[0].size != run.threads.size:
            return None
        if of_path.written.isdisjoint(of_path.read) and _unchanged(run, path).all():
            traffic = of_path
        elif not of_effects.is_disturbed and _unchanged(run, effects).all():
            traffic = of_effects
        else:
            return None
        traffic.notes_left = np.inf
        self._machine.journals += (traffic,)
        return StuckThreads(run.threads, traffic)


def _unchanged(run: LoopRun, steering: Steering) -> Array:
    assert run.snapshot
    (threads, values), registers = run.snapshot, run.frame.registers
    earlier = np.minimum(np.searchsorted(threads, run.threads), threads.size - 1)
    same: Array = threads[earlier] == run.threads
    for number in steering.registers & values.keys():
        old, new = values[number], registers[number]
        same &= old[earlier].view(f"u{old.itemsize}") == new.view(f"u{new.itemsize}")
    return same
