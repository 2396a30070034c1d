"""CuPy's pinned host memory and its pool."""

import mmap
import weakref
from collections import Counter

from warplab.standin.current import current_device, per_device
from warplab.standin.errors import Partial


class PinnedMemoryPointer(mmap.mmap):
    """Page-locked bytes, to be viewed with `np.frombuffer`. They last while any view does."""

    ptr: int

    def size(self) -> int:
        return len(self)

    def __int__(self) -> int:
        return self.ptr


class PinnedMemoryPool(Partial):
    """Like CuPy's, it rounds a request up to a power of two of at least 512 bytes."""

    def __init__(self) -> None:
        self._free: Counter[int] = Counter()

    def malloc(self, size: int) -> PinnedMemoryPointer:
        rounded = 1 << (max(size, 512) - 1).bit_length()
        self._free -= Counter([rounded])
        memory = PinnedMemoryPointer(-1, rounded)
        memory.ptr = current_device().host_memory.pin(memory)
        weakref.finalize(memory, lambda: self._free.update([rounded])).atexit = False
        return memory

    def free_all_blocks(self) -> None:
        self._free.clear()

    def n_free_blocks(self) -> int:
        return self._free.total()


get_default_pinned_memory_pool = per_device(PinnedMemoryPool)


def alloc_pinned_memory(size: int) -> PinnedMemoryPointer:
    return get_default_pinned_memory_pool().malloc(size)
