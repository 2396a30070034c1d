"""PyTorch's tensors as NumPy sees them. PyTorch is never imported: if nobody has, there are no tensors."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from warplab.analysis.binding.launch import DeviceView
from warplab.runtime.from_cupy import check_memory
from warplab.sim import AddressSpace


def is_tensor(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def bfloat16() -> np.dtype[Any]:
    """NumPy has none, so CuPy takes this one."""
    import ml_dtypes

    return np.dtype(ml_dtypes.bfloat16)


def dtype_of(tensor: Any) -> np.dtype[Any]:
    name = str(tensor.dtype).removeprefix("torch.")
    return bfloat16() if name == "bfloat16" else np.dtype(name)


def copy_tensors(args: Sequence[Any], address_space: AddressSpace, max_bytes: int) -> list[Any]:
    """The arguments with each CUDA tensor copied. A view comes with all of its storage, which others may share."""
    tensors = {index: value for index, value in enumerate(args) if is_tensor(value) and value.is_cuda}
    if not tensors:
        return list(args)
    torch = sys.modules["torch"]
    storages = {tensor.untyped_storage().data_ptr(): tensor.untyped_storage() for tensor in tensors.values()}
    check_memory(sum(storage.nbytes() for storage in storages.values()), max_bytes)
    torch.cuda.synchronize()  # work on any stream may still be writing them
    allocations = {
        address: address_space.allocate(torch.empty(0, dtype=torch.uint8).set_(storage.cpu()).numpy())
        for address, storage in storages.items()
    }
    copied = list(args)
    for index, tensor in tensors.items():
        size, allocation = tensor.element_size(), allocations[tensor.untyped_storage().data_ptr()]
        strides = tuple(step * size for step in tensor.stride())
        copied[index] = DeviceView(
            allocation, tensor.storage_offset() * size, dtype_of(tensor), tuple(tensor.shape), strides
        )
    return copied
