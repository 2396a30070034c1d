import numpy as np
import pytest

from warplab import trace
from warplab.standin import RawKernel, asarray


@pytest.fixture(scope="session")
def kernel_of():
    """A kernel around `body`, whose first line is line 3 when `before` has one line or none."""

    def kernel_of(body, before=""):
        opening = 'extern "C" __global__ void k(float* f, int* o, int n) { [[maybe_unused]] int t = threadIdx.x;'
        return RawKernel(f"{before}\n{opening}\n{body}\n}}", "k")

    return kernel_of


@pytest.fixture(scope="session")
def traced(kernel_of):
    """Traces one block of 64 threads, with `f` and `o` holding 0 to 63 and `n` 64."""

    def traced(body, before="", grid=1):
        arrays = (asarray(np.arange(64, dtype=dtype)) for dtype in (np.float32, np.int32))
        return trace(kernel_of(body, before), (grid,), (64,), (*arrays, np.int32(64)))

    return traced
