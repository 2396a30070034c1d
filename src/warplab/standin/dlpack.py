"""`from_dlpack`. With no GPU, another library's arrays are on the CPU, and the simulator works on them there."""

import sys
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.lib.stride_tricks import as_strided

from warplab.runtime.from_torch import bfloat16, is_tensor
from warplab.standin import memory
from warplab.standin.arrays import ndarray
from warplab.standin.current import current_device


def from_dlpack(array: Any, /, *, device: Any = None, copy: bool | None = None) -> ndarray:
    """Shares the memory of a CPU tensor, so that what a kernel writes shows in it."""
    if isinstance(array, ndarray):
        return array.copy() if copy else array
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"from_dlpack takes an array with __dlpack__, such as a tensor, not a {type(array).__name__}.")
    if is_tensor(array) and str(array.dtype) == "torch.bfloat16":  # which NumPy does not take
        host = np.from_dlpack(array.view(sys.modules["torch"].int16)).view(bfloat16())
    else:
        host = np.from_dlpack(array)
    if copy or not host.size or min(host.strides, default=0) < 0 or not host.flags.writeable:
        host = host.copy()
    low, high = byte_bounds(host)
    first = as_strided(host, (min(host.size, 1),), (host.itemsize,)).view(np.uint8)
    allocation = current_device().address_space.allocate(as_strided(first, (high - low,), (1,)))
    pointer = memory.MemoryPointer(memory.BaseMemory(allocation, 0, allocation.size), 0)
    return ndarray(host.shape, host.dtype, pointer, host.strides)
