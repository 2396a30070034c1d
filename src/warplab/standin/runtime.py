"""The part of `cupy.cuda.runtime` that needs no card."""

from typing import Any

from warplab.runtime.errors import CUDARuntimeError as CUDARuntimeError
from warplab.standin.current import current_device
from warplab.standin.errors import lacking, needs_card

hostAllocDefault, hostAllocPortable, hostAllocMapped, hostAllocWriteCombined = 0, 1, 2, 4


def getDevice() -> int:
    return 0


def getDeviceCount() -> int:
    return 1


def deviceSynchronize() -> None:
    current_device().streams.synchronize()


def malloc(size: int) -> int:
    return current_device().malloc(size)


def free(ptr: int) -> None:
    current_device().free(ptr)


def hostAlloc(size: int, flags: int) -> int:
    return current_device().host_memory.malloc(size)


def freeHost(ptr: int) -> None:
    current_device().host_memory.free(ptr)


def hostRegister(ptr: int, size: int, flags: int) -> None:
    current_device().host_memory.register(ptr, size)


def hostUnregister(ptr: int) -> None:
    current_device().host_memory.unregister(ptr)


def __getattr__(name: str) -> Any:
    if name in ("getDeviceProperties", "deviceGetAttribute", "memGetInfo", "driverGetVersion", "eventElapsedTime"):
        needs_card(f"an answer to `{name}`")
    lacking(f"cuda.runtime.{name}")
