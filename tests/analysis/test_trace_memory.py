"""A trace takes less than two and a half times its arrays' size, and large arrays hide no race."""

import tracemalloc

import numpy as np
import pytest

from warplab import trace
from warplab.standin import RawKernel, ones

N = 1 << 22


def kernel(body, parameters="float* a"):
    index = "int i = blockIdx.x * blockDim.x + threadIdx.x;"
    return RawKernel(f'extern "C" __global__ void k({parameters}) {{ {index} {body} }}', "k")


@pytest.mark.parametrize(
    ("body", "parameters"), [("a[i] *= 2;", "float* a"), ("c[i] = a[i] + b[i];", "float* a, float* b, float* c")]
)
def test_the_peak_is_under_two_and_a_half_times_the_arrays(body, parameters):
    arrays, traced = [ones(N, "f4") for _ in parameters.split(",")], kernel(body, parameters)
    trace(traced, (1,), (32,), arrays)
    tracemalloc.start()
    try:
        run = trace(traced, (N // 256,), (256,), arrays)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2.5 * sum(array.nbytes for array in arrays)
    assert not run.findings and (run.outputs[-1] == 2).all()
    assert not any(np.shares_memory(output, array.contents) for output, array in zip(run.outputs, arrays, strict=True))


@pytest.mark.parametrize("other", [70_001, 5, 131_000], ids=["in its batch", "in an earlier one", "far in its batch"])
def test_one_race_in_a_large_array(other):
    racy = kernel(f"a[i] = i; if (i == 70000) a[{other}] = 0;")
    assert [f.kind for f in trace(racy, (768,), (256,), (ones(N, "f4"),)).findings] == ["race"]
