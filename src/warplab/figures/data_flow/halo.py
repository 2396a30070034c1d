"""Finds a stencil's halo: the elements of a tile that stand for none of the block's own outputs."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from warplab.analysis.logs.records import AccessRecord, BlockLog
from warplab.figures.data_flow.stages import ArrayElement, Stage
from warplab.figures.usage import elements

_MOST_ACCESSES = 20_000


def mark_halos(log: BlockLog, stages: Sequence[Stage]) -> None:
    """A tile has a halo if it copies the inputs at all the block's outputs, and more, for threads to read in common."""
    outer = [record for record in log.accesses if record.array.space == "global" and not record.problem]
    if sum(record.threads.size for record in outer) > _MOST_ACCESSES:
        return
    outputs = {index for record in outer if record.kind == "store" for _, index in elements(record).tolist()}
    loads = [record for record in outer if record.kind == "load"]
    for stage, following in pairwise(stages):
        readers = Counter(element for _, element in following.reads)
        if stage.reads or not outputs or not 1 < max(readers.values(), default=0) < len(following.threads):
            continue
        sources = _sources([load for load in loads if load.phase == stage.phase], stage.records)
        core = {element for element, source in sources.items() if source in outputs}
        arrays = {array for array, _ in core}
        if len(core) == len(outputs) > 1 and len(arrays) == 1:
            stage.halo = {element for element in sources if element[0] in arrays and element in readers} - core


def _sources(loads: list[AccessRecord], stores: list[AccessRecord]) -> dict[ArrayElement, int | None]:
    """The global index from which each element was copied. Registers are not traced, so this goes by value."""
    held: dict[int, list[tuple[object, int]]] = {}
    sources: dict[ArrayElement, int | None] = {}
    for record in sorted([*loads, *stores], key=lambda record: record.time):
        pairs = elements(record).tolist()
        if (values := record.values) is None:
            continue
        for (thread, index), value in zip(pairs, values.reshape(len(pairs), -1), strict=True):
            waiting = held.setdefault(thread, [])
            if record.array.space == "global":
                waiting.append((value.tobytes(), index))
            elif record.kind == "store":
                match = next((place for place, (bits, _) in enumerate(waiting) if bits == value.tobytes()), None)
                sources[record.array, index] = None if match is None else waiting.pop(match)[1]
    return sources
