"""Pinned and registered host memory. Both are mapped: the simulator sees the very bytes that the host does."""

import ctypes
import mmap
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warplab.runtime.errors import CUDARuntimeError
from warplab.sim import AddressSpace, Allocation


def host_bytes(address: int, size: int) -> NDArray[np.uint8]:
    return np.ctypeslib.as_array((ctypes.c_uint8 * size).from_address(address))


class HostMemory:
    """The host's memory, as far as one device can reach it."""

    def __init__(self, address_space: AddressSpace) -> None:
        self._address_space = address_space
        self._mapped: dict[int, Allocation] = {}  # by host address
        self._registered: set[int] = set()
        self._allocated: dict[int, mmap.mmap] = {}

    def mapping_of(self, address: int) -> tuple[Allocation, int] | None:
        """The allocation through which kernels reach this host address, and the offset in it."""
        for start, allocation in list(self._mapped.items()):
            if 0 <= address - start < allocation.size:
                return allocation, address - start
        return None

    def as_seen_by_kernels(self, argument: Any) -> Any:
        """A kernel's argument, with the device's address in place of a mapped host address."""
        mapping = self.mapping_of(int(argument)) if isinstance(argument, int | np.int64 | np.uint64) else None
        return argument if mapping is None else mapping[0].base + mapping[1]

    def is_pinned(self, array: NDArray[Any]) -> bool:
        return bool(self._mapped) and self.mapping_of(array.ctypes.data) is not None

    def pin(self, pages: mmap.mmap) -> int:
        """Map the pages for as long as they last, and give their address."""
        address: int = np.frombuffer(pages, np.uint8).ctypes.data
        self._map(address, len(pages))
        weakref.finalize(pages, self._unmap, address).atexit = False
        return address

    def malloc(self, size: int) -> int:
        pages = mmap.mmap(-1, max(size, 1))
        address = self.pin(pages)
        self._allocated[address] = pages
        return address

    def free(self, address: int) -> None:
        if address and self._allocated.pop(address, None) is None:
            raise CUDARuntimeError(
                "cudaErrorInvalidValue", "hostAlloc did not give this address, or it was freed already."
            )

    def register(self, address: int, size: int) -> None:
        if not address or size <= 0:
            raise CUDARuntimeError("cudaErrorInvalidValue", "hostRegister needs an address and a positive size.")
        if any(
            start < address + size and address < start + mapped.size for start, mapped in list(self._mapped.items())
        ):
            raise CUDARuntimeError(
                "cudaErrorHostMemoryAlreadyRegistered", "part or all of this range is pinned already."
            )
        self._map(address, size)
        self._registered.add(address)

    def unregister(self, address: int) -> None:
        if address not in self._registered:
            raise CUDARuntimeError("cudaErrorHostMemoryNotRegistered", "hostRegister was not given this address.")
        self._registered.remove(address)
        self._unmap(address)

    def _map(self, address: int, size: int) -> None:
        self._mapped[address] = self._address_space.allocate(host_bytes(address, size))

    def _unmap(self, address: int) -> None:
        # An array may still point here. Leave it no bytes, so that its next use is refused.
        allocation = self._mapped.pop(address)
        allocation.data, allocation.size = np.empty(0, np.uint8), 0
