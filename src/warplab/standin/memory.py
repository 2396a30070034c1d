"""Device memory and its pool. A pool keeps accounts as CuPy's does, while each array has bounds of its own."""

import contextlib
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from warplab.runtime.host_memory import host_bytes
from warplab.sim.regions import Allocation
from warplab.standin.current import current_device, per_device
from warplab.standin.errors import OutOfMemoryError, Partial
from warplab.standin.streams import Stream, queue_for_transfer, queue_of

_ROUNDING = 512


class BaseMemory(Partial):
    """`size` bytes of an allocation, from its byte `start`."""

    device_id = 0

    def __init__(self, allocation: Allocation, start: int, size: int) -> None:
        self.allocation, self.start, self.size = allocation, start, size

    @property
    def ptr(self) -> int:
        return self.allocation.base + self.start


class Memory(BaseMemory):
    def __init__(self, size: int) -> None:
        super().__init__(current_device().allocate(size), 0, size)


class UnownedMemory(BaseMemory):
    """Memory known by its address: on the device, or pinned on the host and so mapped for kernels."""

    def __init__(self, ptr: int, size: int, owner: object, device_id: int = -1) -> None:
        allocation, start = current_device().locate(ptr)
        if start + size > allocation.size:
            raise ValueError(f"This address has {allocation.size - start:,} bytes behind it, not {size:,}.")
        super().__init__(allocation, start, size)
        self._owner = owner


class MemoryPointer(Partial):
    device_id = 0

    def __init__(self, mem: BaseMemory, offset: int) -> None:
        self.mem, self.offset = mem, offset

    @property
    def ptr(self) -> int:
        return self.mem.ptr + self.offset

    def __int__(self) -> int:
        return self.ptr

    def __add__(self, offset: int) -> "MemoryPointer":
        return MemoryPointer(self.mem, self.offset + offset)

    def __sub__(self, offset: int) -> "MemoryPointer":
        return self + -offset

    def copy_from_device(self, source: "MemoryPointer", size: int, stream: Stream | None = None) -> None:
        current_device().copy(self._bytes(size), source._bytes(size), queue_of(stream))

    copy_from_device_async = copy_from_device

    def copy_from_host(self, address: int, size: int) -> None:
        current_device().copy_in(self._bytes(size), _bytes_at(address, size), queue_for_transfer(None, "H2D"))

    def copy_to_host(self, address: int, size: int) -> None:
        queue = queue_for_transfer(None, "D2H")
        current_device().copy_out(_bytes_at(address, size), self._bytes(size), queue, "get", blocking=True)

    def memset(self, value: int, size: int) -> None:
        current_device().fill(self._bytes(size), value & 0xFF, queue_of())

    def _bytes(self, size: int) -> Any:
        return np.ndarray(size, np.uint8, self.mem.allocation.data, self.mem.start + self.offset)

    def __repr__(self) -> str:
        return f"<MemoryPointer {self.ptr:#x} (simulated)>"


def _bytes_at(address: Any, size: int) -> Any:
    return host_bytes(getattr(address, "value", address), size)


@dataclass(eq=False)
class _Block:
    """What the pool took from the device in one go. It can serve several smaller requests."""

    size: int
    free: int


class MemoryPool(Partial):
    def __init__(self) -> None:
        self._with_room: set[_Block] = set()
        self._total = self._used = self._limit = 0

    def malloc(self, size: int) -> MemoryPointer:
        rounded = -(-size // _ROUNDING) * _ROUNDING
        if not rounded:
            return MemoryPointer(Memory(0), 0)
        block = min((b for b in list(self._with_room) if b.free >= rounded), key=lambda b: b.free, default=None)
        if block is None:
            self._make_room(rounded)
        memory = Memory(size)
        memory.size = rounded
        if block is None:
            block = _Block(rounded, rounded)
            self._total += rounded
        self._account(block, rounded)
        weakref.finalize(memory, self._account, block, -rounded).atexit = False
        return MemoryPointer(memory, 0)

    def _make_room(self, size: int) -> None:
        if self._limit and self._total + size > self._limit:
            self.free_all_blocks()
            if self._total + size > self._limit:
                raise OutOfMemoryError(
                    f"Out of memory allocating {size:,} bytes "
                    f"(allocated so far: {self._total:,} bytes, limit set to: {self._limit:,} bytes)."
                )

    def _account(self, block: _Block, taken: int) -> None:
        self._used += taken
        block.free -= taken
        (self._with_room.add if block.free else self._with_room.discard)(block)

    def free_all_blocks(self, stream: object = None) -> None:
        for block in list(self._with_room):
            if block.free == block.size:
                self._with_room.remove(block)
                self._total -= block.size

    def used_bytes(self) -> int:
        return self._used

    def free_bytes(self) -> int:
        return self._total - self._used

    def total_bytes(self) -> int:
        return self._total

    def n_free_blocks(self) -> int:
        return len(self._with_room)

    def set_limit(self, size: int | None = None) -> None:
        if size is not None and size < 0:
            raise ValueError(f"memory limit size out of range: {size}")
        self._limit = size or 0

    def get_limit(self) -> int:
        return self._limit


Allocator = Callable[[int], MemoryPointer]
get_default_memory_pool = per_device(MemoryPool)
_allocators = per_device(lambda: list[Allocator]([get_default_memory_pool().malloc]))


def alloc(size: int) -> MemoryPointer:
    return get_allocator()(size)


def get_allocator() -> Allocator:
    return _allocators()[0]


def set_allocator(allocator: Allocator | None = None) -> None:
    _allocators()[0] = allocator or (lambda size: MemoryPointer(Memory(size), 0))


@contextlib.contextmanager
def using_allocator(allocator: Allocator | None = None) -> Iterator[None]:
    outer = get_allocator()
    set_allocator(allocator)
    try:
        yield
    finally:
        set_allocator(outer)
