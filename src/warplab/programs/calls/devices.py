"""The one device, and settings that change only the time."""

from warplab.programs.calls.table import Int32, serves
from warplab.programs.context import Context
from warplab.programs.memory import DEVICE_BYTES
from warplab.runtime.errors import CUDARuntimeError

# By the number of a cudaLimit: the stack, printf's buffer and malloc's heap.
_LIMITS = {0: 1024, 1: 1 << 20, 2: 8 << 20}


@serves("cudaSetDevice", "cudaDeviceGetAttribute", "cudaInitDevice")
def check_device(context: Context, device: Int32) -> None:
    if device:
        raise CUDARuntimeError("cudaErrorInvalidDevice", f"there is no device {device}: the one simulated GPU is 0.")


@serves("cudaGetDeviceCount")
def device_count(context: Context, result: int) -> None:
    context.put(result, 1, 4)


@serves(
    "cudaGetDevice", "cudaChooseDevice", "cudaDeviceCanAccessPeer", "cudaGetDeviceFlags", "cudaDeviceGetCacheConfig"
)
def zero(context: Context, result: int) -> None:
    context.put(result, 0, 4)


@serves("cudaGetDeviceProperties")
def properties(context: Context, total_memory: int, device: Int32) -> None:
    check_device(context, device)
    context.put(total_memory, DEVICE_BYTES)


@serves("cudaDeviceSetLimit")
def set_limit(context: Context, limit: Int32, value: int) -> None:
    context.limits[limit] = value


@serves("cudaDeviceGetLimit")
def get_limit(context: Context, result: int, limit: Int32) -> None:
    context.put(result, context.limits.get(limit, _LIMITS.get(limit, 0)))


@serves(
    "cudaSetDeviceFlags",
    "cudaDeviceSetCacheConfig",
    "cudaDeviceSetSharedMemConfig",
    "cudaFuncSetCacheConfig",
    "cudaFuncSetSharedMemConfig",
    "cudaProfilerStart",
    "cudaProfilerStop",
)
def accept(context: Context) -> None:
    """These choose among ways to do the same work."""


@serves("cudaDeviceReset", "cudaThreadExit")
def reset(context: Context) -> None:
    context.wait_for_device()
    for buffer in list(context.memory.live):
        context.memory.release(buffer, context.call, context.here)
    for handles in (context.streams, context.events, context.graphs):
        handles.clear()
