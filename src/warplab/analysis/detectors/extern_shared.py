"""Two `extern __shared__` arrays that are used as if each had memory of its own.

Two names for the one memory can be meant: as two types for the same data, or in turn. It is a mistake where one name
reads back what it wrote, after the other has written over it, and the other is read as well.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from warplab.analysis.context import BatchObserver, LaunchContext
from warplab.analysis.detectors.base import BlockFinding
from warplab.analysis.replay import Replay
from warplab.english import on_line
from warplab.findings import Finding
from warplab.sim import simulate
from warplab.sim.events import Access, Batch


def overlapping_arrays(context: LaunchContext, replay: Replay) -> list[BlockFinding]:
    """Runs the launch again with the arrays apart, since one address does not say by which name it was reached."""
    bound = context.bound
    program, entry = bound.module.debug, bound.signature.entry
    symbols = [variable.name for variable, _ in program.shared_layout(entry) if variable.extern]
    if len(symbols) < 2 or not context.shared_mem:
        return []
    apart = {name: replace(program.variables[name], extern=False, size=context.shared_mem) for name in symbols}
    program = replace(program, variables=program.variables | apart)
    watcher = _OverlapWatcher(context, symbols)
    with suppress(_Decided), replay.memory_as_launched():
        simulate(program, entry, bound.launch, bound.variables, [watcher], replay.limits, scratch=True)
    return watcher.reports()


class _Decided(Exception):
    """From here on, the run with the arrays apart would tell nothing of the real one."""


class _OverlapWatcher(BatchObserver):
    def __init__(self, context: LaunchContext, symbols: list[str]) -> None:
        self._context = context
        self._symbols = symbols[:64]
        self._read: set[int] = set()
        self._line_of_write: dict[int, int | None] = {}
        self._clash: tuple[int, int, Access, int, int] | None = None  # the two names, the read, its block and thread

    def on_batch(self, batch: Batch) -> None:
        if self._clash:
            raise _Decided
        super().on_batch(batch)
        self._last_writer = np.zeros(batch.blocks * self._context.shared_mem, np.uint8)
        self._written_by = np.zeros((len(self._symbols), self._last_writer.size), bool)

    def on_access(self, access: Access) -> None:
        if access.region.name not in self._symbols:
            return
        name = self._symbols.index(access.region.name)
        starts = self.batch.block[access.threads] * self._context.shared_mem + access.offsets
        places = starts[:, None] + np.arange(access.width)
        if access.kind != "store":
            self._read.add(name)
            foreign = (self._last_writer[places] != name) & self._written_by[:, places].any(axis=0)
            lost = foreign & self._written_by[name, places]
            if lost.any() and not self._clash:
                row, column = np.argwhere(lost)[0]
                read = replace(access, offsets=access.offsets[row : row + 1])
                self._clash = name, int(self._last_writer[places[row, column]]), read, *self.locate(access.threads[row])
            elif foreign.any() and not self._clash:  # it reads the other's data on purpose
                raise _Decided
        if self._clash and self._clash[1] in self._read:
            raise _Decided
        if access.kind != "load":
            self._last_writer[places], self._written_by[name, places] = name, True
            if not self._clash:
                self._line_of_write[name] = access.site.line

    def reports(self) -> list[BlockFinding]:
        if self._clash is None or self._clash[1] not in self._read:
            return []
        reader, writer, read, block, thread = self._clash
        declared = [self._context.bound.module.variables.get(self._symbols[name]) for name in (reader, writer)]
        if not (declared[0] and declared[1]):
            return []
        lost, other = declared[0], declared[1]
        first, second = sorted((lost, other), key=lambda array: (-array.element.size, array.line or 0))
        cast = f"({second.element.name}*)" * (first.element.name != second.element.name)
        message = (
            f"{lost.name} and {other.name} are the same memory, since every extern __shared__ array starts at the same "
            f"address. {self._context.who(block, thread).capitalize()} read {lost.name}"
            f"[{int(read.offsets[0]) // max(lost.element.size, 1)}]{on_line(read.site.line)}, after a write to "
            f"{other.name}{on_line(self._line_of_write[writer])} had replaced it. Declare only {first.name}, and start "
            f"{second.name} where it ends: {second.element.name}* {second.name} = {cast}({first.name} + n), for n "
            f"elements of {first.name}."
        )
        fields = {"array": first.name, "other": second.name}
        return [BlockFinding(Finding("race", "error", second.line, message, "extern-overlap", fields), block)]
