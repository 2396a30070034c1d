"""A block's use of shared memory, cut into stages in which threads first read and then write."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from warplab.analysis.arrays import ArrayInfo
from warplab.analysis.logs.records import AccessRecord, BlockLog, Race, SyncRecord, ThreadAccess
from warplab.figures.shared_structs import as_declared, in_words
from warplab.figures.usage import elements

MOST_STAGES = 48
_MOST_ACCESSES = 300_000

ArrayElement = tuple[ArrayInfo, int]
Edge = tuple[int, ArrayElement]  # a thread, and what it touched


@dataclass
class Stage:
    phase: int
    opener: SyncRecord | None  # the barrier or warp collective before it, if there is one
    records: list[AccessRecord] = field(default_factory=list)
    reads: dict[Edge, int | None] = field(default_factory=dict)  # to the source line
    writes: dict[Edge, int | None] = field(default_factory=dict)
    values: dict[ArrayElement, str] = field(default_factory=dict)  # as last written, where that is one number
    racing: set[tuple[bool, Edge]] = field(default_factory=set)  # whether it is a write, and the access
    after_barrier: bool = False
    halo: set[ArrayElement] = field(default_factory=set)  # of its writes

    @property
    def threads(self) -> list[int]:
        return sorted({thread for thread, _ in [*self.reads, *self.writes]})

    @property
    def lines(self) -> set[int | None]:
        return {record.line for record in self.records}


@dataclass
class Flow:
    stages: list[Stage]
    complete: bool
    race: Race | None = None


def find_flow(log: BlockLog, arrays: Sequence[ArrayInfo], races: Sequence[Race]) -> Flow:
    """A stage ends at a barrier, or where a thread reads what another has just written."""
    flow = Flow([], complete=not log.truncated)
    writers: dict[ArrayInfo, np.ndarray] = {}
    accesses = 0
    for record in in_words([each for each in log.accesses if each.array in arrays and not each.problem]):
        threads, indices = elements(record).T
        indices = np.minimum(indices, record.array.length - 1)
        accesses += threads.size
        stage = flow.stages[-1] if flow.stages else None
        new_phase = stage is None or stage.phase != record.phase
        writer = writers[record.array][indices] if record.array in writers and record.kind == "load" else threads
        if stage is None or new_phase or ((writer >= 0) & (writer != threads)).any():
            if len(flow.stages) == MOST_STAGES or accesses > _MOST_ACCESSES:
                flow.complete = False
                break
            flow.stages.append(_next_stage(log, stage, record, new_phase))
            writers = {}
        flow.stages[-1].records.append(record)
        if record.kind != "load":
            writers.setdefault(record.array, np.full(record.array.length, -1))[indices] = threads
    for stage in flow.stages:
        _fill(stage)
    flow.race = next((race for race in races if race.second.block == log.block and _mark(flow.stages, race)), None)
    return flow


def _next_stage(log: BlockLog, previous: Stage | None, record: AccessRecord, new_phase: bool) -> Stage:
    if previous is None:
        return Stage(record.phase, None)
    if new_phase:
        barrier = next((barrier for barrier in log.barriers if barrier.phase == record.phase - 1), None)
        return Stage(record.phase, barrier, after_barrier=True)
    # Reads since the last write belong with the write that is still to come.
    last_write = max(position for position, each in enumerate(previous.records) if each.kind != "load")
    carried, previous.records = previous.records[last_write + 1 :], previous.records[: last_write + 1]
    collectives = [sync for sync in log.warp_syncs if previous.records[-1].time < sync.time < record.time]
    return Stage(record.phase, collectives[-1] if collectives else None, carried)


def _fill(stage: Stage) -> None:
    for record in stage.records:
        edges = [(thread, (record.array, index)) for thread, index in elements(record).tolist()]
        if record.kind == "load":
            # What a thread reads back from itself did not come from an earlier stage.
            stage.reads.update((edge, record.line) for edge in edges if edge not in stage.writes)
            continue
        stage.writes.update(dict.fromkeys(edges, record.line))
        values, dtype = record.values, record.array.dtype
        if values is not None and dtype is not None and dtype.itemsize == record.array.item_size <= record.width:
            texts = [f"{value:.3g}" if isinstance(value, float) else str(value) for value in values.ravel().tolist()]
            stage.values.update(zip((element for _, element in edges), texts, strict=False))


def _mark(stages: list[Stage], race: Race) -> bool:
    """Marks the race's two accesses, if both are here with no barrier between them."""

    def accesses(stage: Stage, touch: ThreadAccess) -> dict[ArrayElement, tuple[bool, Edge]]:
        writes = touch.kind != "load"
        return {
            element: (writes, (thread, element))
            for thread, element in (stage.writes if writes else stage.reads)
            if thread == touch.thread and as_declared(*element) == (touch.array, touch.index)
        }

    for position, later in enumerate(stages):
        seconds = accesses(later, race.second) if race.second.line in later.lines else {}
        for earlier in stages[position::-1] if seconds else ():
            firsts = accesses(earlier, race.first) if race.first.line in earlier.lines else {}
            common = [element for element in seconds if element in firsts]
            if common and earlier.phase == later.phase:
                earlier.racing.add(firsts[common[0]])
                later.racing.add(seconds[common[0]])
                return True
    return False
