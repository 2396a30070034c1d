"""Each test runs on the stand-in, and again on real CuPy where there is a GPU."""

import importlib

import numpy as np
import pytest

from warplab import KernelError, trace, tracing

ADD = """extern "C" __global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}"""
COPY = 'extern "C" __global__ void copy(const float* a, float* b) { b[threadIdx.x] = a[threadIdx.x]; }'


@pytest.fixture(params=["warplab.standin", pytest.param("cupy", marks=pytest.mark.gpu)])
def cp(request):
    return importlib.import_module(request.param)


def kinds(run):
    return [(finding.kind, finding.severity) for finding in run.findings]


def test_a_trace_gives_what_a_launch_gives_and_touches_nothing(cp):
    add = cp.RawKernel(ADD, "add")
    a, c = cp.arange(1000, dtype=cp.float32), cp.zeros(1000, dtype=cp.float32)
    run = trace(add, (4,), (256,), (a, a, c, 1000))
    assert not c.get().any()
    add((4,), (256,), (a, a, c, 1000))
    np.testing.assert_array_equal(run.outputs[2], c.get())
    assert (run.findings, run.outputs[3], run.counters["global_store_sectors"]) == ([], 1000, 125)
    assert repr(run) == "Simulated add in 4 blocks of 256 threads.\nNo findings."
    assert ".entry add" in run.ptx


def test_outputs_do_not_follow_later_changes(cp):
    a = cp.ones(4, dtype=cp.float32)
    run = trace(cp.RawKernel(COPY, "copy"), (1,), (4,), (a, cp.empty_like(a)))
    a.fill(7)
    assert run.outputs[0].tolist() == run.outputs[1].tolist() == [1] * 4


@pytest.mark.parametrize(
    "cut",
    [lambda a: a[1:], lambda a: a.T, lambda a: a[:, 1:3], lambda a: a[::-1][2:], lambda a: a[1, ::2]],
    ids=["rows", "transposed", "pitched", "reversed", "strided"],
)
def test_a_view_is_read_as_the_device_reads_it(cp, cut):
    copy = cp.RawKernel(COPY, "copy")
    host = np.arange(24, dtype=np.float32).reshape(6, 4)
    view, out = cut(cp.asarray(host)), cp.zeros(6, dtype=cp.float32)
    run = trace(copy, (1,), (6,), (view, out))
    copy((1,), (6,), (view, out))
    np.testing.assert_array_equal(run.outputs[1], out.get())
    np.testing.assert_array_equal(run.outputs[0], cut(host))
    assert [f.severity for f in run.findings if f.kind == "argument"] == ["warning"] * (not view.flags.c_contiguous)


def test_aliases_share_their_memory(cp):
    a = cp.arange(9, dtype=cp.float32)
    copy = cp.RawKernel(COPY, "copy")
    assert trace(copy, (1,), (4,), (a[:4], a[4:8])).findings == []
    assert ("race", "error") in kinds(trace(copy, (1,), (8,), (a[:8], a[1:])))


def test_a_view_keeps_its_alignment(cp):
    kernel = cp.RawKernel('extern "C" __global__ void k(float4* a) { a[0] = a[1]; }', "k")
    a = cp.zeros(16, dtype=cp.float32)
    assert trace(kernel, (1,), (1,), (a[4:],)).findings == []
    assert ("misaligned", "error") in kinds(trace(kernel, (1,), (1,), (a[1:],)))


def test_an_overrun_into_the_pools_padding_is_found(cp):
    a = cp.zeros(60, dtype=cp.float32)
    run = trace(cp.RawKernel(COPY, "copy"), (1,), (61,), (cp.zeros(64, dtype=cp.float32), a))
    assert kinds(run) == [("out-of-bounds", "error")] and "b[60]" in run.findings[0].message


def test_an_empty_array_is_an_array(cp):
    empty = cp.zeros(0, dtype=cp.float32)
    run = trace(cp.RawKernel(ADD, "add"), (1,), (32,), (empty, empty, empty, 0))
    assert run.findings == [] and run.outputs[2].shape == (0,)


def test_template_arguments_and_host_set_constants_are_seen(cp):
    source = """__constant__ float weights[2];
    __device__ int calls = 5;
    template <class T, int N> __global__ void k(T* a) { a[0] = N * weights[1] + calls++; printf("done\\n"); }"""
    module = cp.RawModule(code=source, name_expressions=["k<int, 2>", "k<double, 3>"])
    cp.ndarray((2,), cp.float32, module.get_global("weights")).set(np.float32([0, 10]))
    for name, dtype, expected in (("k<int, 2>", np.int32, 25), ("k<double, 3>", np.float64, 35)):
        run = trace(module.get_function(name), (1,), (1,), (cp.zeros(1, dtype=dtype),))
        assert (run.outputs[0][0], run.printed, run.findings) == (expected, "done\n", [])
    assert cp.ndarray((1,), cp.int32, module.get_global("calls")).get()[0] == 5


def test_the_opt_in_to_more_shared_memory_is_seen(cp):
    kernel = cp.RawKernel('extern "C" __global__ void k() { extern __shared__ int s[]; s[15000] = 1; }', "k")
    with pytest.raises(KernelError, match="Opt in"):
        trace(kernel, (1,), (1,), (), shared_mem=64000)
    kernel.max_dynamic_shared_size_bytes = 64000
    assert trace(kernel, (1,), (1,), (), shared_mem=64000).findings == []


@pytest.mark.parametrize(
    ("source", "block", "value", "kind"),
    [(ADD.replace("a[i]", "x"), 32, 4, "compile"), (ADD, 2048, 4, "launch"), (ADD, 32, 4.0, "argument")],
    ids=["compile", "launch", "argument"],
)
def test_where_nothing_can_run_trace_raises(cp, source, block, value, kind):
    a = cp.zeros(4, dtype=cp.float32)
    with pytest.raises(KernelError) as caught:
        trace(cp.RawKernel(source, "add"), (1,), (block,), (a, a, a, value))
    assert [finding.kind for finding in caught.value.findings] == [kind]


def test_too_much_memory_is_refused(cp, monkeypatch):
    monkeypatch.setattr(tracing, "MAX_TRACED_BYTES", 1000)
    a = cp.zeros(1000, dtype=cp.float32)
    with pytest.raises(KernelError, match="smaller arrays"):
        trace(cp.RawKernel(COPY, "copy"), (1,), (1,), (a[:1], a[1:2]))


def test_what_is_not_a_kernel_is_refused(cp):
    with pytest.raises(TypeError, match="get_function"):
        trace(cp.RawModule(code=COPY), (1,), (1,), ())
    with pytest.raises(TypeError, match="RawKernel"):
        trace(COPY, (1,), (1,), ())


def test_every_figure_is_a_method(cp):
    a = cp.zeros(40, dtype=cp.float32)
    run = trace(cp.RawKernel(ADD, "add"), (1,), (64,), (a, a, cp.empty_like(a), 40))
    drawn = [run.index_map(block=0), run.warps(), run.divergence(warp=1), run.coalescing(array="c"), run.ownership()]
    assert all(figure.applies for figure in drawn)
    assert not run.banks().applies and not run.data_flow().applies
    assert "<svg" in run._repr_html_() or "<img" in run._repr_html_()


@pytest.mark.gpu
def test_what_cannot_be_copied_from_the_gpu_is_refused():
    import cupy

    a = cupy.zeros(4, dtype=cupy.float32)
    table = cupy.RawKernel('extern "C" __global__ void k(float** rows) { rows[0][0] = 1; }', "k")
    for kernel, args, says in (
        (cupy.RawKernel(COPY, "copy"), (a.data.ptr, a), "bare address"),
        (cupy.RawKernel(COPY, "copy"), (a.data, a), "bare address"),
        (table, (cupy.array([a.data.ptr], dtype=cupy.uint64),), "bare address"),
        (cupy.RawKernel(COPY, "copy", backend="nvcc"), (a, a), "NVRTC"),
    ):
        with pytest.raises(KernelError, match=says):
            trace(kernel, (1,), (1,), args)


@pytest.mark.gpu
def test_arguments_that_are_accepted_arrive_on_the_gpu():
    import cupy

    source = 'extern "C" __global__ void k(double* out, int x) { out[0] = x; }'
    for value in (True, -7, np.int64(9), np.uint32(3), np.array([4], np.int32)):
        kernel, out = cupy.RawKernel(source, "k"), cupy.zeros(1)
        kernel((1,), (1,), (out, value))
        assert trace(kernel, (1,), (1,), (cupy.zeros(1), value)).outputs[0][0] == out.get()[0]
