"""One turn of a loop for every slot, on a stand-in for the machine that keeps its events back."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np

from warplab.ptx.program import Instruction
from warplab.sim.call_frames import Frame
from warplab.sim.events import Array, Batch, Observer, Threads, TurnEvent, Watch
from warplab.sim.fast_forward.writes import Supplier, TrialJournal, Unsuitable
from warplab.sim.flow import ControlFlow
from warplab.sim.loops import LoopRun
from warplab.sim.machine import Machine
from warplab.sim.pointers import RecentPointers
from warplab.sim.poison import PoisonLedger
from warplab.sim.registers import Registers
from warplab.sim.translate import TranslatedBlock

_ORDINARY = ("on_step", "on_branch", "on_access", "on_local_access")


class SlotMachine(Machine):
    """Shares the real machine's memory. Slot `s` is thread `threads[s % threads.size]` in turn `s // threads.size`."""

    def __init__(self, real: Machine, threads: Threads, turns: int, taps: Iterable[Instruction]) -> None:
        vars(self).update({name: value for name, value in vars(real).items() if name != "batch"})
        self._real, self._threads = real, np.tile(threads, turns)
        self.everyone = np.arange(self._threads.size)
        self.first_unusual = self.everyone.size  # slot that left the loop, or did what must happen in its own time
        self.events: list[TurnEvent] = []
        self.listeners = {
            name: [self.events.append] * bool(listeners) if name in _ORDINARY else [self._on_unusual]
            for name, listeners in real.listeners.items()
        }
        self.watchers = {tap: list[Observer]() for tap in taps} | real.watchers
        self.shared, self.local = real.shared.as_seen_by(self._threads), real.local.copy_for(self._threads)
        self.poison = _NoPoison(self)
        self.pointers = RecentPointers()
        self.operations, self._positions = {}, {}
        self.work = 0

    @property
    def batch(self) -> Batch:  # type: ignore[override]
        raise Unsuitable  # only what looks at other lanes asks

    def position(self, name: str) -> Array:
        if name not in self._positions:
            value = self._real.position(name)
            self._positions[name] = value.take(self._threads) if value.size > 1 else value
        return self._positions[name]

    def emit_watch(self, watch: Watch) -> None:
        self.events.append(watch)

    def stop_at(self, slot: int) -> None:
        self.first_unusual = min(self.first_unusual, int(slot))

    def _on_unusual(self, event: Any) -> None:
        self.stop_at(event.threads[0])


class _NoPoison(PoisonLedger):
    def __init__(self, machine: SlotMachine) -> None:
        self._stop_at = machine.stop_at
        self.sources = defaultdict(lambda: None)  # type: ignore[arg-type, return-value]  # their events are dropped

    def number(self, registers: Registers, read: Instruction, cause: Any, thread: int, *_: Any) -> int:  # type: ignore[override]
        self._stop_at(thread)
        return 1


class Speculation(ControlFlow):
    machine: SlotMachine

    def __init__(
        self, run: LoopRun, turns: int, taps: Iterable[Instruction], budget: int, supplier: Supplier | None
    ) -> None:
        real, frame = run.frame.machine, run.frame
        super().__init__(SlotMachine(real, run.threads, turns, taps))
        self.journal = TrialJournal(real, frame.variables_and_below, supplier)
        self.machine.journals = (self.journal,)
        self._frame, self._latch, self._each = frame.twin(self.machine), run.latch, run.threads.size
        self._check_in_at = budget

    @property
    def usual_turns(self) -> int:
        return self.machine.first_unusual // self._each

    @property
    def tape(self) -> list[Watch]:
        """What the tapped instructions read, in the order in which they ran."""
        return [event for event in self.machine.events if isinstance(event, Watch)]

    def run(self, values: dict[int, Array], carried: Iterable[int]) -> dict[int, Array]:
        """From the registers at the start of each turn, those at its end: a row for each turn."""
        everyone, frame = self.machine.everyone, self._frame
        registers = frame.registers = Registers(self.machine, frame)
        registers.update(values)
        registers.changed, registers.live, frame.population = set(values), self._latch.live, everyone.size
        self._send(frame, self._latch.successors[0], everyone)
        self._run_queue()
        registers.select(everyone)
        for number in registers.marked.intersection(carried):
            if (marked := np.flatnonzero(registers.marks(number))).size:
                self.machine.stop_at(marked[0])
        return {number: registers.each(registers[number]).reshape(-1, self._each) for number in carried}

    def release(self) -> None:
        """Break the circles, so that the slots' arrays are freed at once."""
        vars(self._frame).clear()
        vars(self.machine).clear()

    def _send(self, frame: Frame, block: TranslatedBlock, threads: Threads) -> None:
        if frame is not self._frame or block.basic_block in self._latch.loop_blocks:
            super()._send(frame, block, threads)
        elif block is not self._latch:
            self.machine.stop_at(threads[0])

    def _end(self, frame: Frame | None, threads: Threads) -> None:
        self.machine.stop_at(threads[0])

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Unsuitable

    _arrive = _check_in = _halt = _call_builtin = _refuse
