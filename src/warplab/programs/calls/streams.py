"""Streams, events, and graphs that are captured from streams."""

import itertools
import math
import struct

from warplab.programs.calls.table import Int32, serves
from warplab.programs.context import Context, EventState
from warplab.runtime.errors import CUDARuntimeError
from warplab.runtime.streams import GraphNode

_NON_BLOCKING, _DISABLE_TIMING = 1, 2
_PRIORITIES = 0, -5  # the least and the greatest. They change only the time.
_handles = itertools.count(0x7001, 16)  # never that of a stream


@serves("cudaStreamCreateWithFlags", "cudaStreamCreateWithPriority")
def create_stream_with_flags(context: Context, result: int, flags: Int32) -> None:
    queue = context.device.streams.create(blocking=not flags & _NON_BLOCKING)
    context.streams[queue.handle] = queue
    context.put(result, queue.handle)


@serves("cudaStreamCreate")
def create_stream(context: Context, result: int) -> None:
    create_stream_with_flags(context, result, 0)


@serves("cudaStreamGetFlags")
def stream_flags(context: Context, stream: int, result: int) -> None:
    context.put(result, _NON_BLOCKING * (not context.queue(stream).blocking), 4)


@serves("cudaDeviceGetStreamPriorityRange")
def priority_range(context: Context, least: int, greatest: int) -> None:
    for result, priority in zip((least, greatest), _PRIORITIES, strict=True):
        if result:
            context.put(result, priority, 4)


@serves("cudaStreamDestroy")
def destroy_stream(context: Context, stream: int) -> None:
    if context.streams.pop(stream, None) is None:
        raise context.bad_handle("a stream", "cudaStreamCreate")


@serves("cudaStreamSynchronize", "cudaStreamQuery")
def wait_for_stream(context: Context, stream: int) -> None:
    """A query finds the work done, and the host may rely on that."""
    context.wait_for(context.queue(stream))


@serves("cudaDeviceSynchronize", "cudaThreadSynchronize")
def wait_for_device(context: Context) -> None:
    context.wait_for_device()


def _event(context: Context, handle: int) -> EventState:
    if handle not in context.events:
        raise context.bad_handle("an event", "cudaEventCreate")
    return context.events[handle]


@serves("cudaEventCreateWithFlags")
def create_event_with_flags(context: Context, result: int, flags: Int32) -> None:
    context.events[handle := next(_handles)] = EventState(timed=not flags & _DISABLE_TIMING)
    context.put(result, handle)


@serves("cudaEventCreate")
def create_event(context: Context, result: int) -> None:
    create_event_with_flags(context, result, 0)


@serves("cudaEventDestroy")
def destroy_event(context: Context, event: int) -> None:
    _event(context, event)
    del context.events[event]


@serves("cudaEventRecord", "cudaEventRecordWithFlags")
def record(context: Context, event: int, stream: int) -> None:
    _event(context, event).marker = context.queue(stream).record()


@serves("cudaStreamWaitEvent")
def stream_waits(context: Context, stream: int, event: int) -> None:
    queue = context.queue(stream)
    if marker := _event(context, event).marker:
        queue.wait_for(marker)


@serves("cudaEventSynchronize", "cudaEventQuery")
def wait_for_event(context: Context, event: int) -> None:
    if marker := _event(context, event).marker:
        marker.synchronize()
        context.hear()


@serves("cudaEventElapsedTime")
def elapsed_time(context: Context, result: int, start: int, stop: int) -> None:
    for event in (_event(context, start), _event(context, stop)):
        if event.marker is None or not event.timed:
            reason = "was never recorded" if event.timed else "was made with cudaEventDisableTiming"
            raise CUDARuntimeError("cudaErrorInvalidResourceHandle", f"one of the events {reason}.")
        if not context.ordering.has_passed(event.marker.clock):
            reason = "the GPU may not have reached the event yet. Call cudaEventSynchronize on it first."
            raise CUDARuntimeError("cudaErrorNotReady", reason)
    context.note(
        "cudaEventElapsedTime gave NaN, because the simulator keeps the order of work and not its time. "
        "The host's own clocks measure the simulator, and say nothing of a GPU."
    )
    context.memory.write(result, struct.pack("f", math.nan))


@serves("cudaStreamBeginCapture")
def begin_capture(context: Context, stream: int) -> None:
    queue = context.queue(stream)
    if queue is context.device.streams.default:
        raise CUDARuntimeError("cudaErrorStreamCaptureUnsupported", "the default stream cannot capture. Make a stream.")
    queue.begin_capture()


@serves("cudaStreamIsCapturing")
def is_capturing(context: Context, stream: int, result: int) -> None:
    capture = context.queue(stream).capture
    context.put(result, 1 + capture.spoiled if capture else 0, 4)


def _graph(context: Context, handle: int) -> list[GraphNode]:
    if handle not in context.graphs:
        raise context.bad_handle("a graph", "a capture")
    return context.graphs[handle]


def _keep_graph(context: Context, result: int, nodes: list[GraphNode]) -> None:
    context.graphs[handle := next(_handles)] = nodes
    context.put(result, handle)


@serves("cudaStreamEndCapture")
def end_capture(context: Context, stream: int, result: int) -> None:
    _keep_graph(context, result, context.queue(stream).end_capture())


@serves("cudaGraphInstantiate", "cudaGraphInstantiateWithFlags")
def instantiate(context: Context, result: int, graph: int) -> None:
    _keep_graph(context, result, _graph(context, graph))


@serves("cudaGraphLaunch")
def launch_graph(context: Context, graph: int, stream: int) -> None:
    context.queue(stream).launch_graph(_graph(context, graph))


@serves("cudaGraphDestroy", "cudaGraphExecDestroy")
def destroy_graph(context: Context, graph: int) -> None:
    _graph(context, graph)
    del context.graphs[graph]
