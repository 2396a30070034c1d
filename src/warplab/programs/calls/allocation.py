"""Getting memory of each kind, asking about it, and giving it back."""

import struct

from warplab.programs.calls.table import serves
from warplab.programs.context import Context
from warplab.programs.errors import HostMistake
from warplab.programs.memory import DEVICE_BYTES, Buffer, BufferKind
from warplab.programs.ordering import QueuedWork
from warplab.ptx.program import align_up
from warplab.runtime.errors import CUDARuntimeError
from warplab.runtime.footprints import footprints

FREED_BY = {"device": "cudaFree", "managed": "cudaFree", "pinned": "cudaFreeHost", "registered": "cudaHostUnregister"}
_PITCH_ALIGNMENT = 512
_MEMORY_TYPES = {"pinned": 1, "registered": 1, "device": 2, "managed": 3}


def _allocate(context: Context, kind: BufferKind, result: int, size: int) -> None:
    context.put(result, 0)
    if size:
        context.put(result, context.memory.allocate(kind, size, context.call, context.here).address)


@serves("cudaMalloc")
def malloc(context: Context, result: int, size: int) -> None:
    _allocate(context, "device", result, size)


@serves("cudaMallocAsync")
def malloc_async(context: Context, result: int, size: int, stream: int) -> None:
    context.queue(stream)
    _allocate(context, "device", result, size)


@serves("cudaMallocPitch", "cudaMalloc3D")
def malloc_pitch(context: Context, result: int, pitch: int, width: int, height: int) -> None:
    context.put(pitch, align_up(width, _PITCH_ALIGNMENT))
    _allocate(context, "device", result, align_up(width, _PITCH_ALIGNMENT) * height)


@serves("cudaMallocManaged")
def malloc_managed(context: Context, result: int, size: int) -> None:
    _allocate(context, "managed", result, size)


@serves("cudaMallocHost", "cudaHostAlloc")
def malloc_host(context: Context, result: int, size: int) -> None:
    _allocate(context, "pinned", result, size)


@serves("cudaHostRegister")
def register(context: Context, address: int, size: int) -> None:
    context.memory.register(address, size, context.call, context.here)


@serves("cudaHostGetDevicePointer")
def device_pointer(context: Context, result: int, address: int) -> None:
    buffer = context.memory.find(address)
    if buffer is None or buffer.freed_by or buffer.kind == "device":
        message = f"{context.call} needs pinned memory. Get it from cudaHostAlloc, or pin it with cudaHostRegister."
        raise HostMistake("memory", "not-pinned", message)
    context.put(result, context.memory.for_kernels(address))


def _to_free(context: Context, address: int, partner: str) -> Buffer:
    call, here, buffer = context.call, context.here, context.memory.find(address)
    status = "cudaErrorHostMemoryNotRegistered" if partner == "cudaHostUnregister" else "cudaErrorInvalidValue"
    if buffer is None:
        message = (
            f"{call} was given a host pointer that did not come from CUDA. "
            "What malloc gave goes back by free, and what new gave by delete."
        )
        raise HostMistake("memory", "bad-free", message, status)
    given = f"{call} was given {buffer.described(here)}"
    if buffer.freed_by:
        message = f"{given}, which was already {buffer.how_freed(here)}. Do not free it twice."
        raise HostMistake("memory", "double-free", message, status)
    if buffer.is_variable or FREED_BY[buffer.kind] != partner:
        advice = "is never freed" if buffer.is_variable else f"goes back by {FREED_BY[buffer.kind]}"
        raise HostMistake("memory", "bad-free", f"{given}, which {advice}.", status)
    if address != buffer.address:
        message = f"{given}, but {address - buffer.address:,} bytes from its start. Free the pointer as it was given."
        raise HostMistake("memory", "bad-free", message, status)
    return buffer


@serves("cudaFree", "cudaFreeHost", "cudaHostUnregister")
def free(context: Context, address: int) -> None:
    if address:
        buffer = _to_free(context, address, context.call)
        context.wait_for_device()
        context.memory.release(buffer, context.call, context.here)


@serves("cudaFreeAsync")
def free_async(context: Context, address: int, stream: int) -> None:
    if address:
        buffer, place = _to_free(context, address, "cudaFree"), context.here

        def work() -> QueuedWork:
            data = buffer.allocation.data
            context.memory.release(buffer, "cudaFreeAsync", place)
            return QueuedWork([], footprints(data), keeps=data)

        context.submit(context.queue(stream), "copy", "free", work)


@serves("cudaMemGetInfo")
def memory_info(context: Context, free: int, total: int) -> None:
    context.put(free, DEVICE_BYTES - context.memory.used_bytes())
    context.put(total, DEVICE_BYTES)


@serves("cudaPointerGetAttributes")
def pointer_attributes(context: Context, facts: int, address: int) -> None:
    buffer = context.memory.find(address)
    if buffer is None or buffer.freed_by:
        values = 0, 0, address
    else:
        values = _MEMORY_TYPES[buffer.kind], context.memory.for_kernels(address), address * (buffer.kind != "device")
    context.memory.write(facts, struct.pack("3Q", *values))


@serves("cudaMemPrefetchAsync", "cudaMemAdvise")
def advise(context: Context, address: int, size: int) -> None:
    """Where pages lie changes only the time."""
    buffer = context.memory.find(address)
    if buffer is None or buffer.freed_by or buffer.kind != "managed" or address + size > buffer.address + buffer.size:
        raise CUDARuntimeError("cudaErrorInvalidValue", "this range is not all managed memory.")


@serves("cudaStreamAttachMemAsync")
def attach(context: Context, stream: int, address: int, size: int) -> None:
    context.queue(stream)
    advise(context, address, size)
