"""CuPy's streams, events and graphs."""

from collections.abc import Callable
from typing import Any, ClassVar, NoReturn

from warplab.runtime.stream_order import Effects
from warplab.runtime.streams import GraphNode, Marker, WorkQueue
from warplab.standin.current import current_device, per_device
from warplab.standin.errors import Partial, needs_card


class Stream(Partial):
    null: ClassVar["Stream"]
    device_id = 0

    def __init__(
        self, null: bool = False, non_blocking: bool = False, ptds: bool = False, priority: int | None = None
    ) -> None:
        self._queue = None if null else current_device().streams.create(blocking=not non_blocking)
        self.ptr = self._queue.handle if self._queue else 0
        self.is_non_blocking = non_blocking and not null
        self.priority = priority or 0

    @property
    def queue(self) -> WorkQueue:
        """For the stand-in's use. The null stream is that of whichever device is current."""
        return self._queue or current_device().streams.default

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stream) and other.queue is self.queue

    def __hash__(self) -> int:
        return self.ptr

    def __repr__(self) -> str:
        return f"<Stream {self.ptr} (simulated)>"

    def __enter__(self) -> "Stream":
        _stack().append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _stack().pop()

    def use(self) -> "Stream":
        _stack()[-1] = self
        return self

    def synchronize(self) -> None:
        self.queue.synchronize("synchronize")

    @property
    def done(self) -> bool:
        self.queue.synchronize("done")  # once the host has seen True, it knows as much as after a wait
        return True

    def record(self, event: "Event | None" = None) -> "Event":
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: "Event") -> None:
        if event.marker:
            self.queue.wait_for(event.marker)

    def launch_host_func(self, callback: Callable[[Any], Any], arg: Any) -> None:
        def call() -> Effects:
            callback(arg)
            return Effects()

        self.queue.submit("kernel", "host function", call)

    def is_capturing(self) -> bool:
        return self.queue.capture is not None

    def begin_capture(self, mode: int | None = None) -> None:
        if not self.ptr:
            raise RuntimeError("cannot capture on the default (legacy) stream")
        self.queue.begin_capture()

    def end_capture(self) -> "Graph":
        return Graph(self.queue.end_capture())


class Event(Partial):
    def __init__(self, block: bool = False, disable_timing: bool = False, interprocess: bool = False) -> None:
        # Waiting for an event that was never recorded waits for nothing, as in CUDA.
        self.marker: Marker | None = None

    def record(self, stream: Stream | None = None) -> None:
        self.marker = queue_of(stream).record()

    def synchronize(self) -> None:
        if self.marker:
            self.marker.synchronize()

    @property
    def done(self) -> bool:
        self.synchronize()
        return True


class Graph(Partial):
    def __init__(self, nodes: list[GraphNode]) -> None:
        self._nodes = nodes

    def launch(self, stream: Stream | None = None) -> None:
        with stream or get_current_stream() as chosen:
            chosen.queue.launch_graph(self._nodes)

    def upload(self, stream: Stream | None = None) -> None:
        """There is nothing to prepare here."""


Stream.null = Stream(null=True)
_stack = per_device(lambda: [Stream.null])


def get_current_stream(device_id: int = -1) -> Stream:
    return _stack()[-1]


def queue_of(stream: Stream | None = None) -> WorkQueue:
    return (stream or get_current_stream()).queue


def queue_for_transfer(stream: Stream | None, direction: str) -> WorkQueue:
    queue = queue_of(stream)
    if queue.capture:
        raise RuntimeError(
            f"the current stream is capturing, so {direction} transfers are disallowed. CuPy keeps copies to and from "
            "the host out of a graph: make them before and after its launch."
        )
    return queue


def get_elapsed_time(start_event: Event, end_event: Event) -> NoReturn:
    needs_card("the time between two events")
