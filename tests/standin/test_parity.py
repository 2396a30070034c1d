"""The stand-in against real CuPy: live on a GPU, and otherwise against the answers that CuPy once gave.

To renew those answers on a GPU: python tests/cpu/test_parity.py tests/cpu/cupy_answers.json
"""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

from warplab import standin

ANSWERS = Path(__file__).with_name("cupy_answers.json")
SOURCE = r"""
__constant__ float table[4];
__device__ int launches;
extern "C" __global__ void twice(const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = 2 * x[i] + table[i % 4];
}
extern "C" __global__ void count(int* out) { *out = ++launches; }
extern "C" __global__ void staged(float* y) {
    __shared__ float s[32];
    s[threadIdx.x] = threadIdx.x;
    __syncthreads();
    y[threadIdx.x] = s[11 - threadIdx.x];
}
template <int K> __global__ void fill(float* y) { y[threadIdx.x] = K; }
"""
# Each is run with `a`, `m` (3 by 4) and `y` of 12 floats, `k` of 12 ints and `h` on the host.
# The last part is its value.
CASES = """
a[3]
a[::-2]
m.T
m[1:, ::2]
m[:, None, 1]
m.T.copy()
m.T.reshape(12)
m.T.astype(cp.float64)
cp.asarray(h.reshape(3, 4).T)
cp.asarray(h[::2])
cp.ascontiguousarray(m.T)
cp.zeros_like(m.T)
cp.broadcast_to(a[:4], (3, 4))
cp.lib.stride_tricks.as_strided(a, (3, 2), (8, 4))
a.view(cp.int32)
a[2:].data.ptr - a.data.ptr
a.data.ptr % 256
a[cp.asarray([1, 13, -1])]
a[a > 8]
a[12]
a[k % 2 == 0] = 7; a
a[:3] = h[:3]; a
m[1] = a[:4]; m
a += 1; a
k += 0.5; k
a * 2.5
a * np.float64(2)
a + k
k / 2
k // 5
-k % 5
a ** 2
a / 0
a + h
h + a
a + [1]
np.asarray(a)
np.sqrt(a * a)
np.sum(a)
a.sum()
k.sum()
k.mean()
m.max(axis=0)
m.argmax(axis=1)
cp.cumsum(k)
m @ m.T
cp.where(a > 3, a, 0)
cp.maximum(a, 4, out=y); y
cp.concatenate([a[:2], a[-2:]])
cp.allclose(a, h)
cp.array_equal(a, a)
cp.arange(3)
cp.linspace(0, 1, 5, dtype=cp.float32)
cp.full(2, 3.5)
cp.zeros(0)
cp.zeros(-1)
cp.array(["a"])
float(a[2]), int(k[3]), bool(a[0]), a[1].item(), len(m)
bool(a)
str(a[:3]), repr(k[:2]), f"{a[1]:.2f}"
a.set(h.astype(np.float64))
a.set(h[:3])
a[::2].set(h[:6])
a.set(list(h))
a.get(out=np.zeros(12))
m.T.get()
cp.copyto(y, a); y
cp.copyto(y, h)
y.data.copy_from_device_async(a.data, 16); y
y.data.copy_from_host(h.ctypes.data, 16); y
out = np.zeros(12, np.float32); a.data.copy_to_host(out.ctypes.data, 16); out
a.data.memset(0, 16); a
r = cp.random.default_rng(1).standard_normal((2, 3), dtype=cp.float32); r.shape, str(r.dtype)
r = cp.random.randint(0, 9, 4, dtype=cp.int32); r.shape, str(r.dtype)
twice((1,), (32,), (a, y, 12)); y
twice((0,), (32,), (a, y, np.int32(12))); y
twice((1,), (32,), (m.T, y, 12)); y
twice((1,), (32,), (a[4:], y[2:], 8)); y
twice((1,), (32,), (a.data, y.data.ptr, 12)); y
cp.ndarray(4, cp.float32, module.get_global("table")).set(h[:4]); twice((1,), (32,), (a, y, 12)); y
[cp.RawKernel(source, "count")((1,), (1,), (k,)) for _ in range(2)]; k[0]
module.get_function("fill<3>")((1,), (4,), (y,)); y
s = module.get_function("staged"); s.shared_size_bytes, s.max_dynamic_shared_size_bytes
twice.name, twice.options, twice.code == source, module.name_expressions
module.get_function("fill<3>").name
cp.RawKernel(source, "twice", ["-DX"])
pool = cp.cuda.MemoryPool(); p = pool.malloc(100); pool.used_bytes(), pool.total_bytes()
pool = cp.cuda.MemoryPool(); pool.malloc(4096); p = pool.malloc(600); pool.used_bytes(), pool.free_bytes()
pool = cp.cuda.MemoryPool(); pool.malloc(4096); pool.free_all_blocks(); pool.total_bytes()
pool = cp.cuda.MemoryPool(); pool.set_limit(1024); pool.malloc(4096)
np.frombuffer(cp.cuda.alloc_pinned_memory(600), np.uint8).size
p = pinned(); twice((1,), (32,), (a, p.ctypes.data, 12)); sync(); p
p = pinned(); u = cp.cuda.UnownedMemory(p.ctypes.data, 48, p, 0); cp.ndarray(12, "f", cp.cuda.MemoryPointer(u, 0)) + 1
cp.cuda.runtime.hostUnregister(h.ctypes.data)
p = pinned(); a.get(stream, out=p, blocking=False); stream.synchronize(); p
stream.is_non_blocking, cp.cuda.Stream.null.ptr, cp.cuda.get_current_stream() == cp.cuda.Stream.null
stream.wait_event(cp.cuda.Event()); stream.synchronize(); stream.done
stream.begin_capture(); twice((1,), (32,), (a, y, 12), stream=stream); stream.end_capture(); y
stream.begin_capture(); twice((1,), (12,), (a, a, 12), stream=stream); stream.end_capture().launch(stream); sync(); a
p = pinned(); captured(lambda: a.set(p, stream))
p = pinned(); captured(lambda: a.get(stream, out=p, blocking=False))
stream.end_capture()
cp.cuda.Stream.null.begin_capture()
""".strip().splitlines()


def answer(cp, case):
    source = f"{SOURCE}// {CASES.index(case) if 'table' in case or 'count' in case else ''}"
    module = cp.RawModule(code=source, name_expressions=["fill<3>"])
    h = np.arange(12, dtype=np.float32)

    def pinned():
        array = np.frombuffer(cp.cuda.alloc_pinned_memory(48), np.float32, 12)
        array[:] = 5
        return array

    def captured(call):
        stream.begin_capture()
        try:
            call()
        finally:
            stream.end_capture()

    stream = cp.cuda.Stream(non_blocking=True)
    names = {"cp": cp, "np": np, "h": h, "source": source, "module": module, "twice": module.get_function("twice")}
    names |= {
        "a": cp.asarray(h),
        "m": cp.asarray(h.reshape(3, 4)),
        "y": cp.zeros(12, "f"),
        "k": cp.arange(12, dtype="i"),
    }
    names |= {"stream": stream, "sync": cp.cuda.Device().synchronize, "pinned": pinned, "captured": captured}
    names["sync"]()
    *steps, last = case.split("; ")
    try:
        exec("\n".join(steps), names)
        value = eval(last, names)
    except Exception as error:
        return f"raises {'TypeError' if isinstance(error, TypeError) else type(error).__name__}"
    if isinstance(value, cp.ndarray | np.ndarray):
        side = "host" if isinstance(value, np.ndarray) else "device"
        steps = [stride for stride, length in zip(value.strides, value.shape, strict=True) if length > 1]
        return f"{side} {value.dtype} {value.shape} {steps} {cp.asnumpy(value).tolist()}"
    return repr(value)


@pytest.mark.parametrize("case", CASES)
def test_the_stand_in_answers_as_cupy_did(case):
    assert answer(standin, case) == json.loads(ANSWERS.read_text())["answers"][case]


@pytest.mark.gpu
@pytest.mark.parametrize("case", CASES)
def test_the_stand_in_answers_as_cupy_does(case):
    import cupy

    assert answer(standin, case) == answer(cupy, case)


if __name__ == "__main__":
    import cupy

    card = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    answers = {case: answer(cupy, case) for case in CASES}
    Path(sys.argv[1]).write_text(
        json.dumps({"gpu": card, "cupy": cupy.__version__, "answers": answers}, indent=1) + "\n"
    )
