"""Chooses how many turns to try, refines the guesses until they hold, and backs off from loops where they do not."""

from dataclasses import dataclass, field

import numpy as np

from warplab.findings import KernelError
from warplab.sim.events import Array, LoopTurns
from warplab.sim.fast_forward.delivery import deliver
from warplab.sim.fast_forward.forwarding import Forwarding
from warplab.sim.fast_forward.guesses import Tables, bits, improved
from warplab.sim.fast_forward.trial import Speculation
from warplab.sim.fast_forward.writes import Unsuitable
from warplab.sim.loops import LoopRun, Traffic
from warplab.sim.machine import Machine
from warplab.sim.translate import TranslatedBlock

MOST_THREADS = 1024
_MOST_SLOTS = 1 << 15
_MOST_TRIAL_WORK = 40_000  # which bounds the memory of its events
_MOST_STACK_BYTES = 1 << 23
_FEWEST_TURNS = 8
_MOST_TRIALS = 6
_NEAR_CLASH = 32  # turns, within which it is better to forward values than to stop short
_GROWTH = 4
_LEAST_SHARE = 16  # a turn counts for at least one part in this many of its work, as observers may still take it singly


@dataclass
class _Experience:
    turns: int = 64  # to try next
    pause: int = 0  # turns to go singly first
    next_pause: int = 64
    carefully: bool = False  # quick guesses have failed
    forwarding: Forwarding | None = None
    turn_work: int = 0
    steps: Tables = field(default_factory=dict)  # of each count, in one turn
    run: LoopRun | None = None  # in which those were measured


class FastForward:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._experience: dict[TranslatedBlock, _Experience] = {}

    def __call__(self, run: LoopRun) -> int:
        """Take threads that stand at a loop's latch round it again, if that can be done. Returns how many times."""
        if run.threads.size > MOST_THREADS or run.free_turns < _FEWEST_TURNS:
            return 0
        known = self._experience.get(run.latch) or self._experience.setdefault(run.latch, _Experience())
        if known.pause:
            known.pause -= 1
            return 0
        try:
            turns = self._advance(run, known)
        except (Unsuitable, KernelError):
            turns = 0
        if turns >= _FEWEST_TURNS:
            known.turns, known.next_pause = turns * _GROWTH, 64
        else:
            known.turns, known.run, known.forwarding = 64, None, None
            known.pause, known.next_pause = known.next_pause, known.next_pause * _GROWTH
        return turns

    def _advance(self, run: LoopRun, known: _Experience) -> int:
        registers, latch = run.frame.registers, run.latch
        if not latch.steering or any(registers.marks(n).any() for n in registers.marked & latch.loop_registers):
            raise Unsuitable
        now = {number: registers.each(registers[number]) for each in latch.recurrences for number in each.carried}
        if known.run is not run or any(step.size != run.threads.size for step in known.steps.values()):
            self._measure(run, known, now)
        turns = self._turns_to_try(run, known)
        guesses = {number: _extrapolated(value, known.steps.get(number), turns) for number, value in now.items()}
        if known.forwarding:
            known.forwarding.forget()
        not_worth_it = self._machine.work + turns * known.turn_work // 2
        for trials_left in reversed(range(_MOST_TRIALS)):
            if turns < _FEWEST_TURNS or self._machine.work > not_worth_it:
                return 0
            trial, kept, forwarding = (
                self._trial(run, turns, 2 * _MOST_TRIAL_WORK, known.forwarding),
                False,
                known.forwarding,
            )
            try:
                ends = trial.run(self._registers(run, guesses, turns), now)
                usual = trial.usual_turns
                right = {number: _right_turns(guesses[number][:usual], ends[number]) for number in now}
                proved = min(right.values(), default=usual)
                if proved == turns:
                    usual = proved = trial.journal.first_clash(run.threads.size, turns)
                    if proved < min(turns, _NEAR_CLASH) and not forwarding:
                        known.forwarding = Forwarding(latch, trial.journal, run.frame.code.facts)
                        continue
                if kept := proved == turns and (not forwarding or forwarding.holds(trial.journal, trial.tape)):
                    self._keep(run, known, trial, turns, ends)
                    return turns
                known.carefully |= trials_left == 2 and proved < usual
                turns = usual if trials_left > 1 else proved
                if turns >= _FEWEST_TURNS:
                    wrong = {number for number in now if right[number] < turns}
                    guesses = self._improved(run, known, trial, {n: guesses[n][:turns] for n in now}, ends, wrong)
                    if forwarding:
                        trial.journal.undo()
                        shape = turns, run.threads.size
                        self._machine.work += forwarding.replay(trial.journal, trial.tape, guesses, shape)
            finally:
                self._close(trial, kept)
        return 0

    def _trial(self, run: LoopRun, turns: int, budget: int, forwarding: Forwarding | None = None) -> Speculation:
        taps = [i for each in run.latch.recurrences if each.shape in ("sum", "formula") for i in each.instructions]
        return Speculation(run, turns, [*taps, *forwarding.taps] if forwarding else taps, budget, forwarding)

    def _close(self, trial: Speculation, kept: bool) -> None:
        if not kept:
            trial.journal.undo()
        self._machine.work += trial.machine.work
        trial.release()

    def _measure(self, run: LoopRun, known: _Experience, now: Tables) -> None:
        """Try a single turn, to learn its work and how far each count moves."""
        trial = self._trial(run, 1, _MOST_TRIAL_WORK // _FEWEST_TURNS)
        try:
            ends = trial.run(self._registers(run, now, 1), now)
            if not trial.usual_turns:
                raise Unsuitable
            counts = (each.carried[0] for each in run.latch.recurrences if each.shape == "count")
            known.steps = {number: bits(ends[number])[0] - bits(now[number]) for number in counts}
            known.run, known.turn_work = run, trial.machine.work
        finally:
            self._close(trial, kept=False)

    def _turns_to_try(self, run: LoopRun, known: _Experience) -> int:
        by_work = 4096 * (_MOST_TRIAL_WORK // known.turn_work - 1)
        slots = min(_MOST_SLOTS, by_work, _MOST_STACK_BYTES // max(self._machine.local.stack.size, 1))
        return min(known.turns, run.free_turns, slots // run.threads.size)

    def _registers(self, run: LoopRun, guesses: Tables, turns: int) -> Tables:
        registers = run.frame.registers
        fixed = {number: registers[number] for number in run.latch.loop_registers - guesses.keys()}
        values = {number: np.tile(value, turns) if value.size > 1 else value for number, value in fixed.items()}
        return values | {number: table.ravel() for number, table in guesses.items()}

    def _improved(
        self, run: LoopRun, known: _Experience, trial: Speculation, guesses: Tables, ends: Tables, wrong: set[int]
    ) -> Tables:
        for recurrence in run.latch.recurrences:
            if not wrong.isdisjoint(recurrence.carried):
                tape = [watch for watch in trial.tape if watch.site.instruction in recurrence.instructions]
                after = {number: ends[number][: len(guesses[number])] for number in recurrence.carried}
                tables, work = improved(recurrence, guesses, after, tape, run.frame.code.facts, known.carefully)
                guesses = guesses | tables
                self._machine.work += work
        return guesses

    def _keep(self, run: LoopRun, known: _Experience, trial: Speculation, turns: int, ends: Tables) -> None:
        machine, registers = self._machine, run.frame.registers
        for number, table in ends.items():
            registers[number] = table[-1].copy()
        registers.changed.update(ends)
        if known.forwarding:
            known.forwarding.commit()
        machine.work += turns * known.turn_work // _LEAST_SHARE
        for journal in machine.journals:
            assert isinstance(journal, Traffic)
            journal.add_changes(trial.journal.written)
        deliver(machine, LoopTurns(turns, run.threads, trial.machine.events))


def _extrapolated(value: Array, step: Array | None, turns: int) -> Array:
    if step is None:
        return value[None].repeat(turns, axis=0)
    return np.asarray(bits(value) + np.arange(turns).astype(step.dtype)[:, None] * step)


def _right_turns(guessed: Array, ends: Array) -> int:
    """How many turns, from the first, began with what the one before had left."""
    wrong = bits(guessed)[1:] != bits(ends)[: max(len(guessed) - 1, 0)]
    return int(wrong.argmax()) // wrong.shape[1] + 1 if wrong.any() else len(guessed)
