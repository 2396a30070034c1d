"""Values that were never set, once they reach global memory, an address or a branch."""

from warplab.analysis.context import LaunchContext
from warplab.analysis.detectors.base import BlockFinding, Detector, ThreadTally
from warplab.english import on_line, plural
from warplab.findings import Finding
from warplab.sim.events import PoisonUse

_USES = {"store": "was stored in global memory", "address": "was used in an address", "branch": "decided a branch"}


class UninitializedDetector(Detector):
    def __init__(self, context: LaunchContext) -> None:
        super().__init__(context)
        self._first: dict[tuple[str, object], tuple[PoisonUse, ThreadTally]] = {}

    def on_poison(self, use: PoisonUse) -> None:
        source = use.source
        if source.cause in ("absent-lane", "tainted"):
            return
        # An array that is not filled is one mistake, on however many lines it is read.
        key = (source.cause, source.region.name if source.region else source.site.line)
        _, tally = self._first.setdefault(key, (use, ThreadTally()))
        tally.add(self.batch, use.threads)

    def reports(self) -> list[BlockFinding]:
        return [self._report(use, tally) for use, tally in self._first.values()]

    def _report(self, use: PoisonUse, tally: ThreadTally) -> BlockFinding:
        source = use.source
        array = self.context.names.within(source.region)[0] if source.region and source.region.name else None
        element = array.element_at(source.position) + array.member_at(source.position, 1) if array else "a variable"
        if source.cause == "shared":
            fact = f"read {element}, which no thread of its block had written."
            advice = "Shared memory does not start as zeros: write every element that is read, then __syncthreads()."
        elif array is not None and array.shape:
            fact = f"read {element} before writing it."
            advice = f"A local array does not start as zeros: declare {array.name} with = {{}}, or fill it first."
        else:
            fact = f"used {element} before giving it a value."
            advice = "A local variable does not start as zero: give it a value where it is declared."
        spread = f" in {plural(tally.count, 'thread')}" if tally.count > 1 else ""
        effect = f"Such a value {_USES[use.use]}{on_line(use.site.line)}{spread}."
        message = f"{self.context.who(source.block, source.thread)} {fact} {effect} {advice}"
        code, fields = "unwritten-shared" if source.cause == "shared" else "unwritten-local", {"element": element}
        finding = Finding("uninitialized", "error", source.site.line or use.site.line, message, code, fields)
        return BlockFinding(finding, source.block)
