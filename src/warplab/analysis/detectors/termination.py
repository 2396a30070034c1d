"""Threads that do not reach their end: a failed `assert`, an endless loop, or one of the simulator's limits."""

from warplab.analysis.context import LaunchContext
from warplab.analysis.detectors.base import BlockFinding, Detector, ThreadTally
from warplab.english import plural
from warplab.findings import Finding
from warplab.sim.events import Abort, Halt
from warplab.sim.limits import Limits


class TerminationDetector(Detector):
    def __init__(self, context: LaunchContext, limits: Limits) -> None:
        super().__init__(context)
        self._limits = limits
        self._aborts: dict[int | None, tuple[int, str, ThreadTally]] = {}
        self._halts: list[BlockFinding] = []

    def on_abort(self, abort: Abort) -> None:
        if abort.site.line not in self._aborts:
            block, thread = self.locate(abort.threads[0])
            what = f"failed assert({abort.text})" if abort.text else "reached __trap()"
            self._aborts[abort.site.line] = (block, f"{self.context.who(block, thread)} {what}.", ThreadTally())
        self._aborts[abort.site.line][2].add(self.batch, abort.threads)

    def on_halt(self, halt: Halt) -> None:
        block, thread = self.locate(halt.threads[0] if halt.threads.size else 0)
        who, line = self.context.who(block, thread), halt.site.line
        if halt.reason == "endless":
            others = f", with {plural(halt.threads.size - 1, 'other thread')}" if halt.threads.size > 1 else ""
            message = (
                f"{who} was still in this loop when the simulator stopped it{others}. "
                "What should make the loop's condition false for that thread, and does it ever happen? "
                "If the loop is only very long, try a smaller input."
            )
            finding = Finding("endless-loop", "error", line, message, "endless-loop")
        elif halt.reason == "call-depth":
            message = (
                f"{who} went more than {self._limits.call_depth} calls deep, which is the simulator's limit. "
                "Does the recursion reach a case that returns?"
            )
            finding = Finding("unsupported", "error", line, message, "call-depth")
        else:
            message = (
                f"this launch needs more instructions than the simulator's limit allows: it had reached "
                f"{self.context.block_name(block)} of {plural(self.context.blocks, 'block')}. Try a smaller input."
            )
            finding = Finding("unsupported", "error", None, message, "work-limit")
        self._halts.append(BlockFinding(finding, block))

    def reports(self) -> list[BlockFinding]:
        advice = "On a GPU this ends the whole launch. Work out the values for that thread: which one is unexpected?"
        asserts = [
            BlockFinding(Finding("assert", "error", line, f"{fact}{tally.others} {advice}", "abort"), block)
            for line, (block, fact, tally) in self._aborts.items()
        ]
        return asserts + self._halts[:1]
