"""Runs one batch: who waits for whom, which blocks have started, and when to stop."""

from collections.abc import Callable
from typing import NoReturn

import numpy as np

from warplab.sim import builtins, progress
from warplab.sim.call_frames import Frame
from warplab.sim.errors import Halted, unsupported
from warplab.sim.events import Abort, Halt, HaltReason, Site, Threads
from warplab.sim.flow import ControlFlow, places_of
from warplab.sim.loops import FIRST_LOOK, LoopRun, LoopWatch, Traffic
from warplab.sim.machine import Machine
from warplab.sim.support import describe_missing_function
from warplab.sim.synchronisation import Arrival, Synchroniser
from warplab.sim.translate import TranslatedBlock

_WORK_BETWEEN_CHECK_INS = 10_000


class Scheduler(ControlFlow):
    def __init__(self, machine: Machine, kernel: Frame, fast_forward: Callable[[LoopRun], int] | None) -> None:
        super().__init__(machine)
        self._kernel, self._fast_forward = kernel, fast_forward
        self._synchroniser = Synchroniser(machine)
        self._loops = LoopWatch(machine)
        self._spinning: list[Arrival] = []
        self._idle: list[tuple[LoopRun, Traffic]] = []
        self._started_blocks = 0
        self._batch_budget = machine.work + machine.limits.batch_work
        self._budget = min(self._batch_budget, machine.limits.launch_work)
        self._check_in_at = machine.work

    def run(self) -> None:
        while self._unblock():
            self._run_queue()

    def _unblock(self) -> bool:
        if not self._synchroniser.running:
            return False
        self._start_blocks()
        released = self._synchroniser.release() + self._spinning + self._wake()
        self._spinning = []
        if not (released or self._queue):
            if self._idle:
                self._halt_idle(*self._idle[0])
            released = self._synchroniser.break_deadlock()
        self._go_on(released)
        return bool(self._queue)

    def _start_blocks(self) -> None:
        machine, started = self.machine, self._started_blocks
        blocks, size, resident = machine.batch.blocks, machine.batch.block_size, machine.limits.resident_blocks
        if started < blocks:
            stop = blocks if resident is None else min(blocks, resident + self._synchroniser.ended_blocks)
            if stop > started:
                everyone, self._started_blocks = machine.everyone, stop
                self._enter(
                    self._kernel, everyone if stop - started == blocks else everyone[started * size : stop * size]
                )

    def _go_on(self, arrivals: list[Arrival]) -> None:
        for arrival in arrivals:
            self._send(arrival.frame, arrival.block.successors[0], arrival.threads)

    def _arrive(self, frame: Frame, block: TranslatedBlock, threads: Threads) -> None:
        self._go_on(self._synchroniser.arrive(Arrival(frame, block, threads)))

    def _enter_loop(self, frame: Frame, header: TranslatedBlock) -> None:
        self._loops.enter(frame, header)

    def _turn_loop(self, frame: Frame, latch: TranslatedBlock, threads: Threads) -> None:
        machine, run = self.machine, self._loops.turn(frame, latch, threads)
        is_waiting, machine.waiting_on_memory = machine.waiting_on_memory, False
        if run.turns >= FIRST_LOOK:
            if repetition := self._loops.repetition(run):
                if not (repetition.until and repetition.until.read):
                    self._halt("endless", run.site, repetition.threads)
                self._idle.append((run, repetition.until))
                return
            if self._fast_forward and not is_waiting:
                run.turns += self._fast_forward(run)
        if is_waiting:
            # They would spin for ever in front of the very threads that they wait for.
            self._spinning.append(Arrival(frame, latch, threads))
        else:
            self._send(frame, latch.successors[0], threads)

    def _wake(self) -> list[Arrival]:
        woken = [(run, traffic) for run, traffic in self._idle if traffic.is_disturbed]
        self._idle = [(run, traffic) for run, traffic in self._idle if not traffic.is_disturbed]
        for _, traffic in woken:
            self.machine.drop_journal(traffic)
        return [Arrival(run.frame, run.latch, run.threads) for run, _ in woken]

    def _call_builtin(self, frame: Frame, block: TranslatedBlock, name: str, threads: Threads) -> None:
        assert block.ending
        site = frame.site(block.ending)
        if name == builtins.PRINT:
            builtins.print_formatted(frame.registers, places_of(frame, block.ending))
            self._send(frame, block.successors[0], threads)
        elif name == builtins.FAILED_ASSERT:
            text = builtins.assertion_text(frame.registers, places_of(frame, block.ending))
            self.machine.emit("on_abort", Abort(site, threads, text))
            self._end(frame, threads)
        else:
            raise unsupported(describe_missing_function(name), site.line)

    def _end(self, frame: Frame | None, threads: Threads) -> None:
        while frame:
            self._leave(frame, threads)
            frame = frame.caller
        self._synchroniser.end(threads)

    def _check_in(self, site: Site, threads: Threads) -> None:
        machine, longest = self.machine, self._loops.longest()
        turns = longest.turns if longest else 0
        if machine.work > self._budget:
            reason: HaltReason = "batch-work" if machine.work > self._batch_budget else "launch-work"
            site, threads = (longest.site, longest.threads) if longest else (site, threads)
            self._stop(Halt(reason, site, threads, turns=turns))
        progress.note(machine.batch.first_block, machine.launch.blocks, turns)
        self._check_in_at = min(machine.work + _WORK_BETWEEN_CHECK_INS, self._budget)

    def _halt_idle(self, run: LoopRun, traffic: Traffic) -> NoReturn:
        machine = self.machine
        unstarted = machine.launch.blocks - machine.batch.first_block - self._started_blocks
        regions = sorted(traffic.read, key=lambda region: region.base)
        alike = [other.threads for other, _ in self._idle if other.latch is run.latch]
        self._stop(Halt("waiting", run.site, np.sort(np.concatenate(alike)), 0, tuple(regions), unstarted))

    def _halt(self, reason: HaltReason, site: Site, threads: Threads) -> NoReturn:
        self._stop(Halt(reason, site, threads))

    def _stop(self, halt: Halt) -> NoReturn:
        self.machine.emit("on_halt", halt)
        raise Halted
