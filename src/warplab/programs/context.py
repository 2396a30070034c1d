"""A running program's state, as the CUDA runtime keeps it, and the findings so far."""

from collections.abc import Callable
from dataclasses import dataclass, field

from warplab.analysis.launch_analysis import Analysis
from warplab.compiler.nvcc.device_code import DeviceCode
from warplab.compiler.nvcc.sources import FileFinding, SourceLocation
from warplab.findings import Finding
from warplab.programs.child import Child
from warplab.programs.errors import HostMistake
from warplab.programs.host_executable import HostCode
from warplab.programs.memory import Buffer, ProgramMemory
from warplab.programs.ordering import ProgramOrdering, QueuedWork
from warplab.programs.outcome import LaunchGroup, ProgramRun
from warplab.programs.page_guards import PageGuards
from warplab.runtime.device import Device
from warplab.runtime.queue_log import Operation, OperationKind, StreamConflict
from warplab.runtime.streams import GraphNode, Marker, WorkQueue
from warplab.sim import ModuleVariables

_LEGACY_STREAM, _PER_THREAD_STREAM = 1, 2
Draw = Callable[[Analysis], str]


@dataclass
class HostThread:
    last_error: str = ""
    unchecked: list[FileFinding] = field(default_factory=list)  # failures that cudaGetLastError would reveal
    configured: list[SourceLocation | None] = field(default_factory=list)  # of each <<< >>> that is under way
    launching_from: list[SourceLocation | None] = field(default_factory=list)
    stream: WorkQueue | None = None


@dataclass
class RegisteredSymbol:
    """A kernel or a variable, which the host knows by the address of something that stands in for it."""

    file: int
    name: str
    max_dynamic_shared_bytes: int | None = None
    buffer: Buffer | None = None


@dataclass
class EventState:
    timed: bool
    marker: Marker | None = None


class DeviceFault(Exception):
    """A kernel has faulted, and the host has waited long enough to know."""


class Context:
    def __init__(
        self,
        child: Child,
        host_code: HostCode,
        device_code: dict[int, DeviceCode],
        outcome: ProgramRun,
        draw: Draw | None,
    ) -> None:
        self.child, self.device_code, self.outcome, self.draw = child, device_code, outcome, draw
        self.host_code = host_code
        self.device = Device()
        self.memory = ProgramMemory(self.device, child)
        self.ordering = self.device.streams.ordering = ProgramOrdering(self._on_work)
        self.guards = PageGuards(self.memory, self.ordering, child)
        self.variables = {file: ModuleVariables(self.memory.address_space) for file in device_code}
        self.kernels: dict[int, RegisteredSymbol] = {}
        self.symbols: dict[int, RegisteredSymbol] = {}
        self.streams: dict[int, WorkQueue] = {}
        self.events: dict[int, EventState] = {}
        self.graphs: dict[int, list[GraphNode]] = {}
        self.groups: dict[tuple[str, SourceLocation | None], LaunchGroup] = {}
        self.unheard: list[
            tuple[Operation, QueuedWork]
        ] = []  # kernels that printed or faulted, and were not waited for
        self.limits: dict[int, int] = {}
        self.fault = ""
        # Of the call that is being served:
        self.call, self.thread = "", HostThread()
        self.here: SourceLocation | None = None
        self._reported: set[object] = set()

    def report(self, finding: Finding, place: SourceLocation | None) -> FileFinding | None:
        """A line's mistake is given once, however often it is made."""
        key = place, finding.kind, finding.code
        if key in self._reported:
            return None
        self._reported.add(key)
        self.outcome.findings.append(FileFinding.at(place, finding))
        return self.outcome.findings[-1]

    def note(self, text: str) -> None:
        if text not in self.outcome.notes:
            self.outcome.notes.append(text)

    def put(self, address: int, value: int, size: int = 8) -> None:
        self.memory.write(address, value.to_bytes(size, "little", signed=value < 0))

    def queue(self, handle: int) -> WorkQueue:
        if handle in (0, _LEGACY_STREAM):
            return self.device.streams.default
        if handle == _PER_THREAD_STREAM:
            self.thread.stream = self.thread.stream or self.device.streams.create(blocking=True)
            return self.thread.stream
        if handle not in self.streams:
            raise self.bad_handle("a stream", "cudaStreamCreate")
        return self.streams[handle]

    def bad_handle(self, what: str, maker: str) -> HostMistake:
        message = f"{self.call} was given {what} that {maker} never made, or that has been destroyed."
        return HostMistake("host", "bad-handle", message, "cudaErrorInvalidResourceHandle")

    def submit(self, queue: WorkQueue, kind: OperationKind, name: str, do: Callable[[], QueuedWork]) -> None:
        """In a graph, the work is done later, and still belongs to this line."""
        call, place = self.call, self.here

        def placed() -> QueuedWork:
            work = do()
            work.call, work.place = work.call or call, place
            return work

        queue.submit(kind, name, placed)

    def wait_for_device(self) -> None:
        if any(queue.capture for queue in self.streams.values()):
            self.device.streams.synchronize()  # which refuses
        self.ordering.host_waits_for_all(self.call)
        self.hear()

    def wait_for(self, queue: WorkQueue) -> None:
        queue.synchronize(self.call)
        self.hear()

    def hear(self) -> None:
        """Pass on what the kernels that are over have printed, and their faults."""
        heard = [work for operation, work in self.unheard if self.ordering.is_over(operation)]
        self.unheard = [each for each in self.unheard if not self.ordering.is_over(each[0])]
        if printed := "".join(work.printed for work in heard):
            self.child.print(printed)
        self.fault = self.fault or next((work.fault for work in heard if work.fault), "")
        if self.fault:
            raise DeviceFault

    def _on_work(self, operation: Operation, work: QueuedWork, conflicts: list[StreamConflict]) -> None:
        self.guards.note(operation, work)
        if work.printed or work.fault:
            self.unheard.append((operation, work))
        for conflict in conflicts[:1]:
            self.report(self.ordering.conflict_finding(conflict), work.place)
