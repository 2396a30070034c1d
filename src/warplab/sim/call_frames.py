"""Calls. Threads that reached a function along the same path share a frame, as if it had been inlined there."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

from warplab.ptx.program import Instruction
from warplab.sim.events import Site

if TYPE_CHECKING:
    from warplab.sim.machine import Machine
    from warplab.sim.registers import Registers
    from warplab.sim.translate import TranslatedBlock, TranslatedFunction


class Frame:
    def __init__(
        self,
        machine: Machine,
        code: TranslatedFunction,
        caller: Frame | None = None,
        call: TranslatedBlock | None = None,
        parameters: tuple[int, ...] = (),
    ) -> None:
        self.machine = machine
        self.code = code
        self.caller = caller
        self.call = call
        self.parameters = parameters  # where the caller put each on the stack
        self.path: tuple[int, ...] = ()
        self.stack = 0  # where this frame starts in each thread's local memory
        self.line: int | None = None  # stands in for the lines of a header's function
        if caller and call and call.ending:
            self.path = (*caller.path, call.order)
            self.stack = caller.stack + caller.code.frame_size
            self.line = call.ending.line or caller.line
        self.callees: dict[tuple[int, str], Frame] = {}
        self.population = 0
        self.registers: Registers  # made when the first threads enter, dropped when the last leave
        self._sites: dict[Instruction, Site] = {}
        self._callees_sites: dict[tuple[object, object], Any] = {}
        if caller:  # a twin's callees name their instructions as the original's do
            known = caller._callees_sites.setdefault((call, code), (self._sites, self._callees_sites))
            self._sites, self._callees_sites = known

    @property
    def variables_and_below(self) -> range:
        """The part of the stack that outlasts the calls which this frame makes."""
        return range(self.stack + max((offset + size for offset, size in self.code.locals), default=0))

    def twin(self, machine: Machine) -> Frame:
        """The same call on another machine, which can never return from it."""
        twin = copy.copy(self)
        twin.machine, twin.caller, twin.callees = machine, None, {}
        return twin

    def site(self, instruction: Instruction) -> Site:
        site = self._sites.get(instruction)
        if site is None:
            site = Site(instruction.line or self.line, instruction.name, next(self.machine.serials), instruction)
            self._sites[instruction] = site
        return site
