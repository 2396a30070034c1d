"""Other libraries' arrays: through DLPack on the stand-in, and PyTorch's CUDA tensors in a trace."""

import numpy as np
import pytest

import warplab
from warplab import KernelError, standin, trace

SOURCE = """#include <cuda_bf16.h>
template <typename T> __global__ void add(T* to, const T* from, int step) {
  to[threadIdx.x * step] = float(to[threadIdx.x * step]) + float(from[threadIdx.x]);
}"""


def add(element):
    name = f"add<{element}>"
    return standin.RawModule(code=SOURCE, name_expressions=[name]).get_function(name)


def test_a_kernel_writes_into_the_array_that_dlpack_gave():
    host = np.arange(12, dtype=np.float32).reshape(4, 3)
    add("float")((1,), (4,), (standin.from_dlpack(host[:, 1]), standin.ones(4, np.float32), np.int32(3)))
    assert host.T.tolist() == [[0, 3, 6, 9], [2, 5, 8, 11], [2, 5, 8, 11]]


@pytest.mark.parametrize("host", [np.zeros((0, 3)), np.array(2.5), np.arange(4)[::-1], np.eye(2, 3).T])
def test_dlpack_takes_any_layout(host):
    np.testing.assert_array_equal(standin.from_dlpack(host).get(), host, strict=True)


def test_bfloat16_rounds_to_eight_bits():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    values = standin.asarray(np.array([1, 256], bfloat16))
    run = trace(add("__nv_bfloat16"), (1,), (2,), (values, standin.ones(2, bfloat16), np.int32(1)))
    assert (run.outputs[0].dtype, run.outputs[0].tolist(), run.findings) == (bfloat16, [2, 256], [])
    assert (values * 2).astype(np.float32).get().tolist() == [2, 512]
    with pytest.raises(KernelError, match="bfloat16"):
        trace(add("__half"), (1,), (2,), (values, values, np.int32(1)))


@pytest.mark.parametrize("dtype, element", [("float32", "float"), ("bfloat16", "__nv_bfloat16")])
def test_the_stand_in_shares_a_cpu_tensor(dtype, element):
    torch = pytest.importorskip("torch")
    tensor = torch.arange(4, dtype=getattr(torch, dtype))
    array = standin.from_dlpack(tensor)
    add(element)((1,), (4,), (array, array, np.int32(1)))
    assert tensor.tolist() == [0, 2, 4, 6]


@pytest.mark.gpu
@pytest.mark.parametrize("dtype, element", [("float32", "float"), ("bfloat16", "__nv_bfloat16")])
def test_trace_takes_cuda_tensors_and_leaves_them_as_they_were(dtype, element):
    torch = pytest.importorskip("torch")
    tensor = torch.arange(8, dtype=getattr(torch, dtype), device="cuda", requires_grad=True)
    kernel = warplab.load(SOURCE).get_function(f"add<{element}>")
    run = trace(kernel, (1,), (4,), (tensor[4:], tensor[:4], np.int32(1)))
    assert (run.outputs[0].tolist(), run.findings, tensor.tolist()) == ([4, 6, 8, 10], [], list(range(8)))
    assert [each.kind for each in trace(kernel, (1,), (4,), (tensor[4:], tensor[:4], np.int32(2))).findings] == [
        "out-of-bounds"
    ]
