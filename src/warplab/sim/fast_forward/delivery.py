"""Hands the events of many turns to the observers: whole to those that can take them, and one by one to the rest."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from warplab.sim.events import Access, Array, Branch, LocalAccess, LoopTurns, Observer, Step, TurnEvent, Watch
from warplab.sim.machine import Machine, listens

_NAMES = {Step: "on_step", Branch: "on_branch", Access: "on_access", LocalAccess: "on_local_access", Watch: "on_watch"}


def deliver(machine: Machine, turns: LoopTurns) -> None:
    listeners: list[list[Callable[[Any], None]]] = [[] for _ in turns.events]
    for observer in machine.observers:
        wanted = [i for i, event in enumerate(turns.events) if _wants(machine, observer, event)]
        if wanted and not observer.on_turns(LoopTurns(turns.count, turns.threads, [turns.events[i] for i in wanted])):
            for i in wanted:
                listeners[i].append(getattr(observer, _NAMES[type(turns.events[i])]))
    left = [(_Parted(event, turns), theirs) for event, theirs in zip(turns.events, listeners, strict=True) if theirs]
    if not left:
        return
    serials = [event.serial for event in turns.events if isinstance(event, Access)] or [0]
    first, each = next(machine.serials), max(serials) - min(serials) + 1
    machine.serials = itertools.count(first + turns.count * each)
    for turn in range(turns.count):
        shift = first + turn * each - min(serials)
        for parted, theirs in left:
            if event := parted.share(turn, shift):
                for listener in theirs:
                    listener(event)


def _wants(machine: Machine, observer: Observer, event: TurnEvent) -> bool:
    if isinstance(event, Watch):
        return observer in machine.watchers.get(event.site.instruction, ())
    return listens(observer, _NAMES[type(event)])


def _share(values: Array, start: int, stop: int) -> Array:
    return values[start:stop] if values.size > 1 else values


class _Parted:
    def __init__(self, event: TurnEvent, turns: LoopTurns) -> None:
        self._event, self._all = event, turns.threads
        self._starts = event.threads.searchsorted(np.arange(turns.count + 1) * turns.threads.size).tolist()
        self._threads = turns.threads_of(event)

    def share(self, turn: int, serial_shift: int) -> TurnEvent | None:
        event, start, stop = self._event, self._starts[turn], self._starts[turn + 1]
        if start == stop:
            return None
        threads = self._all if stop - start == self._all.size else self._threads[start:stop]
        if isinstance(event, Step):
            return Step(event.lines, threads)
        if isinstance(event, Branch):
            return Branch(event.site, threads, event.taken[start:stop])
        if isinstance(event, LocalAccess):
            return LocalAccess(event.site, event.kind, threads)
        values: tuple[Array, ...] = tuple([_share(each, start, stop) for each in event.values])
        if isinstance(event, Watch):
            undefined = event.undefined
            return Watch(event.site, threads, values, None if undefined is None else _share(undefined, start, stop))
        where = event.region, threads, event.offsets[start:stop], event.width
        return Access(event.site, event.kind, *where, values, event.order, event.scope, event.serial + serial_shift)
