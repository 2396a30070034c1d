"""Shuffles, votes and `__syncwarp` whose mask does not match the lanes that take part."""

from dataclasses import dataclass, field

import numpy as np

from warplab.analysis.context import LaunchContext
from warplab.analysis.detectors.base import BlockFinding, Detector, ThreadTally
from warplab.english import listing, on_line
from warplab.findings import Finding
from warplab.hardware import WARP_SIZE
from warplab.ptx.opcodes import INTRINSIC_OF
from warplab.sim.events import Array, PoisonUse, WarpSync

ALL_LANES = 0xFFFFFFFF


@dataclass
class _BadMask:
    code: str
    block: int
    fact: str
    advice: str
    tally: ThreadTally = field(default_factory=ThreadTally)


class ShuffleDetector(Detector):
    def __init__(self, context: LaunchContext) -> None:
        super().__init__(context)
        self._mistakes: dict[int | None, _BadMask] = {}  # by line: a wrong mask shows in several ways

    def on_warp_sync(self, sync: WarpSync) -> None:
        if np.any(sync.missing):
            self._note_missing(sync)
        if np.min(sync.masks) != ALL_LANES:
            unnamed = (sync.masks >> self.batch.lane[sync.threads].astype(np.uint32)) & 1 == 0
            if unnamed.any():
                self._note_unnamed(sync, unnamed)

    def on_poison(self, use: PoisonUse) -> None:
        source = use.source
        if source.cause != "absent-lane":
            return
        if source.site.line not in self._mistakes:
            fact = (
                f"{self.context.who(source.block, source.thread)} took a value from lane {source.position}, which "
                f"did not take part in this shuffle. The value is undefined, and was used{on_line(use.site.line)}."
            )
            lanes = self.context.block_size - source.thread // WARP_SIZE * WARP_SIZE
            if source.position >= lanes:
                advice = f"This warp has only {lanes} lanes: launch whole warps, or shuffle only among those it has."
            else:
                advice = "Let all 32 lanes shuffle, and give those with no data a neutral value, such as 0 for a sum."
            self._mistakes[source.site.line] = _BadMask("absent-lane", source.block, fact, advice)

    def reports(self) -> list[BlockFinding]:
        return [
            BlockFinding(Finding("shuffle", "error", line, f"{m.fact}{m.tally.others} {m.advice}", m.code), m.block)
            for line, m in self._mistakes.items()
        ]

    def _note_missing(self, sync: WarpSync) -> None:
        waiting = np.broadcast_to(sync.missing != 0, sync.threads.shape)
        missing = int(np.broadcast_to(sync.missing, waiting.shape)[waiting][0])
        advice = (
            "Every lane in the mask must make the same call. "
            "Move it out of the branch, or build the mask with __ballot_sync before the branch."
        )
        self._note("missing-lanes", sync, waiting, f"but {_lanes(missing)} went another way.", advice)

    def _note_unnamed(self, sync: WarpSync, unnamed: Array) -> None:
        lane = int(self.batch.lane[sync.threads[unnamed][0]])
        advice = "The mask needs a bit for every lane that makes the call: 0xffffffff for a whole warp."
        self._note("own-lane-unnamed", sync, unnamed, f"which leaves out its own lane, {lane}.", advice)

    def _note(self, code: str, sync: WarpSync, wrong: Array, problem: str, advice: str) -> None:
        threads = sync.threads[wrong]
        if sync.site.line not in self._mistakes:
            block, thread = self.locate(threads[0])
            mask = int(np.broadcast_to(sync.masks, wrong.shape)[wrong][0])
            operation = INTRINSIC_OF.get(sync.site.opcode.partition(".")[0], "__syncwarp")
            fact = f"{self.context.who(block, thread)} came to this {operation} with the mask {mask:#010x}, {problem}"
            self._mistakes[sync.site.line] = _BadMask(code, block, fact, advice)
        self._mistakes[sync.site.line].tally.add(self.batch, threads)


def _lanes(mask: int) -> str:
    lanes = [lane for lane in range(WARP_SIZE) if mask >> lane & 1]
    if len(lanes) == 1:
        return f"lane {lanes[0]}"
    if len(lanes) > 2 and lanes[-1] - lanes[0] == len(lanes) - 1:
        return f"lanes {lanes[0]} to {lanes[-1]}"
    names = [str(lane) for lane in lanes]
    return f"lanes {listing(names if len(names) < 6 else [*names[:3], f'{len(names) - 3} others'])}"
