"""Every buffer that a program has had from CUDA, and what any address of the program's points at.

Pinned and managed memory have one address for the host and for kernels, so they take the simulator's slots that a
process can map. Device memory is mapped nowhere in the program, so that the host's touching it is a fault.
"""

import itertools
import mmap
from collections import deque
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from warplab.compiler.nvcc.sources import SourceLocation
from warplab.findings import Finding
from warplab.programs.child import Child
from warplab.programs.errors import HostMistake, Stop
from warplab.runtime.device import Device
from warplab.runtime.errors import CUDARuntimeError
from warplab.runtime.host_memory import HostMemory
from warplab.sim import AddressSpace, Allocation
from warplab.sim.regions import SLOT_BITS, Space

BufferKind = Literal["device", "managed", "pinned", "registered"]

DEVICE_BYTES = 15 << 30
MOST_SIMULATED_BYTES = 2 << 30
_DEVICE_SLOTS, _SHARED_SLOTS = range(16, 112), range(112, 440)  # a process's own memory lies above and below
_UNMAPPABLE_SLOTS = 1 << 11
_NEARBY = 1 << 34


def _base_of(slot: int) -> int:
    return (slot << SLOT_BITS) + (1 << (SLOT_BITS - 1))


class ProgramAddressSpace(AddressSpace):
    """No device address is given twice, or is one of the program's own."""

    def __init__(self) -> None:
        super().__init__()
        self._device_slots = itertools.chain(_DEVICE_SLOTS, itertools.count(_UNMAPPABLE_SLOTS))

    def allocate(self, data: NDArray[np.uint8], name: str = "", space: Space = "global") -> Allocation:
        return self.allocate_at(_base_of(next(self._device_slots)), data, name, space)

    def allocate_at(self, base: int, data: NDArray[np.uint8], name: str = "", space: Space = "global") -> Allocation:
        return self.move_in(Allocation(data, name, space, base, self))

    def move_in(self, allocation: Allocation) -> Allocation:
        self._live[allocation.base >> SLOT_BITS] = allocation
        return allocation


@dataclass(eq=False)
class Buffer:
    kind: BufferKind
    allocation: Allocation
    address: int  # as the program knows it. Registered memory has another for kernels, and a copy behind that.
    size: int
    made_by: str  # the call, or the name of a variable
    made_at: SourceLocation | None
    pages: mmap.mmap | None = None
    is_variable: bool = False
    is_mapped: bool = False  # of registered memory: whether kernels have been given it
    freed_by: str = ""
    freed_at: SourceLocation | None = None

    def described(self, here: SourceLocation | None) -> str:
        if self.is_variable:
            return f"the device variable {self.made_by}"
        origin = f" on {self.made_at.seen_from(here)}" if self.made_at else ""
        return f"the {self.kind} memory from {self.made_by}{origin}"

    def how_freed(self, here: SourceLocation | None) -> str:
        return f"freed by {self.freed_by}" + (f" on {self.freed_at.seen_from(here)}" if self.freed_at else "")


class ProgramMemory:
    def __init__(self, device: Device, child: Child) -> None:
        self._device, self._child = device, child
        self.address_space = device.address_space = ProgramAddressSpace()
        device.host_memory = HostMemory(self.address_space)
        self._by_slot: dict[int, Buffer] = {}  # the freed ones too
        self._shared_slots = deque(_SHARED_SLOTS)
        self.live: list[Buffer] = []
        self.registered: list[Buffer] = []

    def used_bytes(self) -> int:
        return sum(buffer.size for buffer in self.live if buffer.kind in ("device", "managed"))

    def find(self, address: int) -> Buffer | None:
        """The buffer that this address is in, was in, or has strayed from."""
        buffer = self._by_slot.get(address >> SLOT_BITS)
        if buffer and abs(address - buffer.allocation.base) < _NEARBY:
            return buffer
        return next((each for each in self.registered if 0 <= address - each.address < each.size), None)

    def offset_in(self, buffer: Buffer, address: int) -> int:
        is_alias = address >> SLOT_BITS == buffer.allocation.base >> SLOT_BITS
        return address - (buffer.allocation.base if is_alias else buffer.address)

    def for_kernels(self, address: int) -> int:
        buffer = self.find(address)
        if buffer is None or buffer.kind != "registered":
            return address
        buffer.is_mapped = True
        return buffer.allocation.base + self.offset_in(buffer, address)

    def allocate(self, kind: BufferKind, size: int, call: str, place: SourceLocation | None) -> Buffer:
        self._make_room(kind, size)
        if kind == "device":
            allocation = self._device.allocate(size)
            return self._keep(Buffer(kind, allocation, allocation.base, size, call, place))
        base, pages = self._new_pages(size)
        allocation = self.address_space.allocate_at(base, np.frombuffer(pages, np.uint8, size))
        return self._keep(Buffer(kind, allocation, base, size, call, place, pages))

    def register(self, address: int, size: int, call: str, place: SourceLocation | None) -> None:
        if self.find(address) or any(address <= each.address < address + size for each in self.registered):
            raise CUDARuntimeError("cudaErrorHostMemoryAlreadyRegistered", "part or all of this is pinned already.")
        data = self._child.read(address, size) if 0 < size <= MOST_SIMULATED_BYTES else None
        if data is None:
            raise HostMistake(
                "memory", "bad-host-range", f"{call} was given {size:,} bytes that are not all host memory."
            )
        self.registered.append(
            self._keep(Buffer("registered", self.address_space.allocate(data), address, size, call, place))
        )

    def adopt_variable(self, allocation: Allocation, name: str, managed: bool) -> Buffer:
        """A `__managed__` one moves to pages that the program sees."""
        pages = None
        if managed:
            self.address_space.free(allocation)
            allocation.base, pages = self._new_pages(allocation.size)
            pages[: allocation.size] = allocation.data.tobytes()
            allocation.data = np.frombuffer(pages, np.uint8, allocation.size)
            self.address_space.move_in(allocation)
        kind: BufferKind = "managed" if managed else "device"
        buffer = Buffer(kind, allocation, allocation.base, allocation.size, name, None, pages, is_variable=True)
        self._by_slot[allocation.base >> SLOT_BITS] = buffer
        return buffer

    def release(self, buffer: Buffer, call: str, place: SourceLocation | None) -> None:
        buffer.freed_by, buffer.freed_at = call, place
        self.live.remove(buffer)
        self.address_space.free(buffer.allocation)
        buffer.allocation.data = np.empty(0, np.uint8)
        if buffer.kind == "registered":
            self.registered.remove(buffer)
        if buffer.pages is not None:
            self._child.unshare(buffer.address, buffer.pages)
            self._shared_slots.append(buffer.address >> SLOT_BITS)
            buffer.pages = None

    def shared(self) -> list[Buffer]:
        """Those whose pages the program sees."""
        return [buffer for slot in _SHARED_SLOTS if (buffer := self._by_slot.get(slot)) and buffer.pages is not None]

    def read(self, address: int, size: int) -> bytes:
        """Something that the program passed by its address, such as a kernel's argument."""
        if (view := self._shared_view(address, size)) is not None:
            return view.tobytes()
        if (data := self._child.read(address, size)) is None:
            raise HostMistake(
                "memory", "bad-argument", f"this call was given {address:#x}, which the host cannot read."
            )
        return data.tobytes()

    def write(self, address: int, data: bytes) -> None:
        """A call's result."""
        if (view := self._shared_view(address, len(data))) is not None:
            view[:] = np.frombuffer(data, np.uint8)
        elif not self._child.write(address, data):
            message = (
                f"this call puts its result at {address:#x}, where the host cannot write. "
                "Pass the address of a variable, with &, as in cudaMalloc(&pointer, bytes)."
            )
            raise HostMistake("memory", "bad-result-pointer", message)

    def _shared_view(self, address: int, size: int) -> NDArray[np.uint8] | None:
        """The program's own view of these pages may be guarded."""
        buffer = self.find(address)
        if buffer is None or buffer.pages is None or not 0 <= address - buffer.address <= buffer.size - size:
            return None
        return buffer.allocation.data[address - buffer.address :][:size]

    def _keep(self, buffer: Buffer) -> Buffer:
        self._by_slot[buffer.allocation.base >> SLOT_BITS] = buffer
        self.live.append(buffer)
        return buffer

    def _new_pages(self, size: int) -> tuple[int, mmap.mmap]:
        while self._shared_slots:
            base = _base_of(self._shared_slots.popleft())
            if (pages := self._child.share(base, size)) is not None:
                return base, pages
        message = (
            f"the simulator holds at most {len(_SHARED_SLOTS)} pinned and managed allocations at once. "
            "That is no mistake in the program. Allocate one array, and hand out its parts."
        )
        raise Stop(Finding("limit", "error", None, message, "shared-allocations"))

    def _make_room(self, kind: BufferKind, size: int) -> None:
        if size > DEVICE_BYTES - self.used_bytes() * (kind == "device"):
            free = DEVICE_BYTES - self.used_bytes()
            raise CUDARuntimeError("cudaErrorMemoryAllocation", f"it asks for {size:,} bytes, and {free:,} are free.")
        if (total := size + sum(buffer.size for buffer in self.live)) > MOST_SIMULATED_BYTES:
            message = (
                f"this brings the program's allocations to {total / 2**20:,.0f} MiB, and the simulator holds at most "
                f"{MOST_SIMULATED_BYTES >> 20:,} MiB. That is no mistake in the program. Try a smaller size."
            )
            raise Stop(Finding("limit", "error", None, message, "memory-limit"))
