"""Copies and sets, of arrays and of a module's variables."""

from warplab.compiler.mangling import demangle
from warplab.programs.calls.table import Int32, serves
from warplab.programs.context import Context, RegisteredSymbol
from warplab.programs.errors import HostMistake
from warplab.programs.memory import Buffer
from warplab.programs.ordering import QueuedWork
from warplab.programs.spans import CopyOperand
from warplab.runtime.queue_log import OperationKind
from warplab.runtime.streams import WorkQueue

# By the number of a cudaMemcpyKind: where its source is, and its destination. The next number is cudaMemcpyDefault.
_DIRECTIONS = [("host", "host"), ("host", "device"), ("device", "host"), ("device", "device")]
_KINDS: dict[tuple[bool, bool], OperationKind] = {(True, False): "copy in", (False, True): "copy out"}


def _queue(context: Context, stream: int) -> WorkQueue:
    return context.queue(stream if context.call.endswith("Async") else 0)


def _kind_name(source: str, destination: str) -> str:
    return f"cudaMemcpy{source.title()}To{destination.title()}"


def _check_direction(context: Context, direction: int, source: CopyOperand, destination: CopyOperand) -> None:
    call = context.call
    if not 0 <= direction <= len(_DIRECTIONS):
        message = f"{call} was given {direction} for its direction. Are the arguments in the right order?"
        raise HostMistake("memory", "wrong-direction", message, "cudaErrorInvalidMemcpyDirection")
    if direction == len(_DIRECTIONS):
        return
    said = _DIRECTIONS[direction]
    spans = source, destination
    # Pinned memory is mapped, so it does for the device's too.
    fits = [
        span.side in (side, "either") or bool(span.buffer and side == "device")
        for span, side in zip(spans, said, strict=True)
    ]
    if all(fits):
        return
    real = [side if span.side == "either" else span.side for span, side in zip(spans, said, strict=True)]
    other = "swap the two pointers: the destination comes first" if real[0] != real[1] else "check both pointers"
    message = (
        f"{call} is told {_kind_name(*said)}, but its source is {real[0]} memory and its destination is {real[1]} "
        f"memory. Write {_kind_name(*real)}, or {other}."
    )
    mistake = HostMistake("memory", "wrong-direction", message)
    if not all(span.buffer for span in spans):
        raise mistake
    context.report(mistake.finding, context.here)  # CUDA leaves this undefined, and today it copies all the same


def _copy(context: Context, destination: CopyOperand, source: CopyOperand, direction: int, stream: int) -> None:
    queue, spans = _queue(context, stream), (destination, source)
    if not source.width or not source.height:
        return
    if all(span.buffer is None or not span.buffer.freed_by for span in spans) and all(span.address for span in spans):
        _check_direction(context, direction, source, destination)
    for span in spans:
        span.check()
    # A copy to pageable memory returns only when it is complete, whatever was asked for.
    is_blocking = not context.call.endswith("Async") and any(span.side != "device" for span in spans)
    waits = is_blocking or (destination.buffer is None and not queue.capture)
    if waits and any(work.fault for _, work in context.unheard):
        context.wait_for(queue)

    def work() -> QueuedWork:
        for span in spans:
            if span.buffer and span.buffer.freed_by:  # since a graph captured this
                span.check()
        destination.write(source.read())
        return QueuedWork(source.footprints(), destination.footprints())

    kind = _KINDS.get((source.side == "host", destination.side == "host"), "copy")
    context.submit(queue, kind, kind, work)
    if waits:
        context.wait_for(queue)


@serves("cudaMemcpy", "cudaMemcpyAsync")
def memcpy(context: Context, destination: int, source: int, size: int, direction: Int32, stream: int) -> None:
    spans = CopyOperand(context, "destination", destination, size), CopyOperand(context, "source", source, size)
    _copy(context, *spans, direction, stream)


@serves("cudaMemcpy2D", "cudaMemcpy2DAsync", "cudaMemcpy3D", "cudaMemcpy3DAsync")
def memcpy_rows(
    context: Context,
    destination: int,
    destination_pitch: int,
    source: int,
    source_pitch: int,
    width: int,
    height: int,
    direction: Int32,
    stream: int,
) -> None:
    to = CopyOperand(context, "destination", destination, width, height, destination_pitch)
    _copy(context, to, CopyOperand(context, "source", source, width, height, source_pitch), direction, stream)


@serves("cudaMemset2D", "cudaMemset2DAsync", "cudaMemset3D")
def memset_rows(context: Context, address: int, pitch: int, value: Int32, width: int, height: int, stream: int) -> None:
    queue, span = _queue(context, stream), CopyOperand(context, "destination", address, width, height, pitch)
    if not width or not height:
        return
    if address and span.buffer is None:
        message = f"{context.call} was given a host pointer, and it sets device memory. For the host's, use memset."
        raise HostMistake("memory", "host-pointer", message)
    span.check()

    def work() -> QueuedWork:
        span.check()
        span.write(value & 0xFF)
        return QueuedWork([], span.footprints())

    context.submit(queue, "kernel", "set", work)
    if span.side != "device" and not context.call.endswith("Async"):
        context.wait_for(queue)


@serves("cudaMemset", "cudaMemsetAsync")
def memset(context: Context, address: int, value: Int32, size: int, stream: int) -> None:
    memset_rows(context, address, size, value, size, 1, stream)


def variable_at(context: Context, shadow: int, managed: bool = False) -> Buffer:
    symbol = context.symbols.get(shadow)
    if symbol is None:
        if (buffer := context.memory.find(shadow)) and buffer.is_variable and buffer.kind == "managed":
            return buffer
        message = (
            f"{context.call} was not given a __device__ or __constant__ variable. "
            "Write the variable's plain name, with no & and no quotes."
        )
        raise HostMistake("memory", "bad-symbol", message, "cudaErrorInvalidSymbol")
    if symbol.buffer is None:
        program = context.device_code[symbol.file].program
        allocation = context.variables[symbol.file].allocation(program, symbol.name)
        symbol.buffer = context.memory.adopt_variable(allocation, demangle(symbol.name), managed)
    return symbol.buffer


@serves("cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync")
def to_symbol(
    context: Context, shadow: int, source: int, size: int, offset: int, direction: Int32, stream: int
) -> None:
    memcpy(context, variable_at(context, shadow).address + offset, source, size, direction, stream)


@serves("cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync")
def from_symbol(context: Context, to: int, shadow: int, size: int, offset: int, direction: Int32, stream: int) -> None:
    memcpy(context, to, variable_at(context, shadow).address + offset, size, direction, stream)


@serves("cudaGetSymbolAddress")
def symbol_address(context: Context, result: int, shadow: int) -> None:
    context.put(result, variable_at(context, shadow).address)


@serves("cudaGetSymbolSize")
def symbol_size(context: Context, result: int, shadow: int) -> None:
    context.put(result, variable_at(context, shadow).size)


@serves("__cudaRegisterVar")
def register_variable(context: Context, file: int, shadow: int, name: int, length: int) -> None:
    context.symbols[shadow] = RegisteredSymbol(file, context.memory.read(name, length).decode())


@serves("__cudaRegisterManagedVar")
def register_managed_variable(context: Context, file: int, pointer: int, name: int, length: int) -> None:
    register_variable(context, file, pointer, name, length)
    context.put(pointer, variable_at(context, pointer, managed=True).address)
