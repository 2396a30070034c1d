import numpy as np
import pytest

from warplab.analysis.binding.arguments import bind
from warplab.analysis.binding.launch import DeviceView

from .memory import kernel_of, on_device


def upload(value):
    """A NumPy array with the whole of its memory, so that a view stays a view."""
    if not isinstance(value, np.ndarray):
        return value
    owner = value if value.base is None else value.base
    allocation = on_device(owner).allocation
    return DeviceView(allocation, value.ctypes.data - owner.ctypes.data, value.dtype, value.shape, value.strides)


@pytest.fixture(scope="session")
def analysed():
    """Analyses a launch of the kernel `k` on NumPy arrays."""
    from warplab.analysis.pipeline import analyse

    def analysed(source, grid, block, args, shared_mem=0, **options):
        kernel = kernel_of(source, "k")
        return analyse(bind(kernel, grid, block, tuple(map(upload, args)), shared_mem), **options)

    return analysed
