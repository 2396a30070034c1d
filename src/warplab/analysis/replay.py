"""Runs one launch as often as it is asked to, always from the memory that it was launched on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from warplab.analysis.binding.launch import BoundLaunch
from warplab.compiler.protocol import Build
from warplab.sim import Allocation, Limits, Observer, Result, simulate
from warplab.sim.events import Array


class Replay:
    def __init__(self, bound: BoundLaunch, limits: Limits) -> None:
        self.bound, self.limits = bound, limits
        self._snapshot: dict[Allocation, Array] = {}

    def run(self, build: Build, observers: Sequence[Observer]) -> Result:
        bound = self.bound
        program, entry = bound.module.program(build), bound.signature.entry
        with self.memory_as_launched():
            return simulate(program, entry, bound.launch, bound.variables, observers, self.limits, scratch=True)

    def keep(self, allocations: Iterable[Allocation]) -> None:
        """Copy what the launch uses, before the reader can change it."""
        self._snapshot = {allocation: allocation.data.copy() for allocation in allocations}

    @contextmanager
    def memory_as_launched(self) -> Iterator[None]:
        """Addresses must stay, as arrays can hold pointers."""
        current = {allocation: allocation.data for allocation in self._snapshot}
        try:
            for allocation, data in self._snapshot.items():
                allocation.data = data
            yield
        finally:
            for allocation, data in current.items():
                allocation.data = data
