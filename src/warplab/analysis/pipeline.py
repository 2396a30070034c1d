"""The runs that judge a launch: as written, then optimised, then again if there may be a race."""

from contextlib import suppress

from warplab.analysis.binding.launch import BoundLaunch
from warplab.analysis.context import LaunchContext
from warplab.analysis.counters.collector import CounterCollector
from warplab.analysis.detectors.barriers import BarrierDetector
from warplab.analysis.detectors.base import BlockFinding, Detector
from warplab.analysis.detectors.bounds import BoundsDetector
from warplab.analysis.detectors.shuffles import ShuffleDetector
from warplab.analysis.detectors.termination import TerminationDetector
from warplab.analysis.detectors.uninitialized import UninitializedDetector
from warplab.analysis.launch_analysis import Analysis
from warplab.analysis.logs.overview import OverviewCollector
from warplab.analysis.logs.records import Race
from warplab.analysis.logs.store import LogStore
from warplab.analysis.races.finder import RaceFinder, Settled
from warplab.analysis.races.messages import describe_races
from warplab.analysis.races.screen import RaceScreen
from warplab.analysis.replay import Replay
from warplab.compiler.protocol import Build
from warplab.findings import KernelError
from warplab.sim import Allocation, Limits, Observer, Result
from warplab.sim.events import Batch, Fault, Halt


def analyse(bound: BoundLaunch, *, limits: Limits | None = None, log: bool = True) -> Analysis:
    """Changes no argument. With `log=False`, what figures need is left until they ask for it."""
    context, replay = LaunchContext.of(bound), Replay(bound, limits or Limits())
    logs = LogStore(replay, context)
    termination = TerminationDetector(context, replay.limits)
    # A cause is listed before the races, and an effect after: a race often makes threads read what is not yet written.
    causes: list[Detector] = [BoundsDetector(context), BarrierDetector(context), ShuffleDetector(context)]
    effects: list[Detector] = [UninitializedDetector(context), termination]

    def run(build: Build, *observers: Observer) -> Result:
        result = replay.run(build, [*observers, logs.recorder(build)] if log else observers)
        findings = [report.finding for report in _reports(causes + effects)] if result.halted else []
        if any(finding.kind == "unsupported" for finding in findings):
            raise KernelError(findings, context.source)
        return result

    screen, overview = RaceScreen(), OverviewCollector(context.names, context.blocks)
    result = run("as written", *causes, *effects, screen, overview)
    widened, counters = BoundsDetector(context), None
    if not result.halted:
        collector = CounterCollector(context.names, bound.module, "optimised")
        result = run("optimised", collector, _WhatOptimisingAdds(termination, widened))
        counters = collector.counters()
    races = _find_races(screen, replay, context)

    reports = _reports(causes)
    if not any(report.finding.kind == "misaligned" for report in reports):
        reports += widened.reports()
    reports += [BlockFinding(race.finding, race.second.block) for race in races] + _reports(effects)
    blocks = dict(reports)
    findings = sorted([*bound.warnings, *blocks], key=lambda finding: finding.severity != "error")
    replay.keep(region for region in screen.shadows if isinstance(region, Allocation))
    return Analysis(
        bound,
        context,
        result,
        findings,
        blocks,
        races,
        counters,
        lambda: overview.overview(screen.shadows),
        logs,
        replay,
    )


def _find_races(screen: RaceScreen, replay: Replay, context: LaunchContext) -> list[Race]:
    suspects = screen.suspects()
    if not suspects:
        return []
    finder = RaceFinder(context, suspects)
    with suppress(Settled):
        replay.run("as written", [finder.order, finder])
    return describe_races(finder.conflicts(), context)


def _reports(detectors: list[Detector]) -> list[BlockFinding]:
    return [report for detector in detectors for report in detector.reports()]


class _WhatOptimisingAdds(Observer):
    """Two mistakes show only in the optimised build.

    A loop can be endless that ends as written, such as a wait on a flag that is not volatile. And a vector store can be
    misaligned that, as written, is made a member at a time.
    """

    def __init__(self, termination: TerminationDetector, bounds: BoundsDetector) -> None:
        self._termination, self._bounds = termination, bounds

    def on_batch(self, batch: Batch) -> None:
        self._termination.on_batch(batch)
        self._bounds.on_batch(batch)

    def on_halt(self, halt: Halt) -> None:
        self._termination.on_halt(halt)

    def on_fault(self, fault: Fault) -> None:
        if fault.problem == "misaligned":
            self._bounds.on_fault(fault)
