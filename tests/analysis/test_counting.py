import numpy as np
import pytest

GATHER = """extern "C" __global__ void k(const float* a, float* out, int stride, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = a[i * stride + offset];
  out[i] = v;
}"""
EXCHANGE = """extern "C" __global__ void k(float* a) {
  __shared__ %s float tile[128 * 4];
  int t = threadIdx.x;
  for (int i = 0; i < 4; ++i) tile[t + i * 128] = a[t + i * 128];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 4; ++i) sum += tile[t * 4 + i];
  a[t] = sum;
}"""


def floats(count):
    return np.zeros(count, np.float32)


@pytest.mark.parametrize(
    ("stride", "offset", "sectors", "used"),
    [(1, 0, 4, 128), (1, 1, 5, 128), (8, 0, 32, 128), (0, 0, 1, 4), (-1, 31, 4, 128)],
)
def test_sectors_of_one_request(analysed, stride, offset, sectors, used):
    counters = analysed(GATHER, (1,), (32,), (floats(512), floats(32), stride, offset)).counters
    line = counters.by_line[3]
    assert (line["global_load_requests"], line["global_load_sectors"], line["global_load_bytes"]) == (1, sectors, used)
    assert [line for line, counts in counters.by_line.items() if counts["global_store_sectors"]] == [4]


def test_a_request_that_reaches_two_arrays_is_one_request(analysed):
    source = """extern "C" __global__ void k(const float* a, const float* b, float* out) {
  out[threadIdx.x] = (threadIdx.x % 2 ? a : b)[threadIdx.x];
}"""
    counters = analysed(source, (1,), (32,), (floats(32), floats(32), floats(32))).counters
    assert (counters["global_load_requests"], counters["global_load_sectors"]) == (1, 8)


def test_conflicts_that_the_assembler_may_merge_away_are_labelled(analysed):
    loose = analysed(EXCHANGE % "", (1,), (128,), (floats(512),)).counters
    assert (loose["shared_load_conflicts"], loose.label("shared_load_conflicts")) == (48, "at most")
    assert "tile with __align__(16)" in loose.notes[0]
    aligned = analysed(EXCHANGE % "__align__(16)", (1,), (128,), (floats(512),)).counters
    assert (aligned["shared_load_conflicts"], aligned.label("shared_load_conflicts"), aligned.notes) == (0, "", [])
    assert (aligned["barriers"], aligned.label("barriers")) == (1, "in the optimised PTX")


def test_a_label_names_the_code_that_was_counted(analysed):
    analysis = analysed(EXCHANGE % "", (1,), (128,), (floats(512),))
    assert analysis.written_counters.label("barriers") == "as written"
    assert "as written" not in repr(analysis.counters)


def test_blocks_that_use_shared_memory_differently_are_each_counted(analysed):
    source = """extern "C" __global__ void k(float* a) {
  __shared__ float s[1024];
  s[threadIdx.x << blockIdx.x] = 1;
  __syncthreads();
  a[blockIdx.x * 32 + threadIdx.x] = s[0];
}"""
    assert analysed(source, (4,), (32,), (floats(128),)).counters["shared_store_conflicts"] == 0 + 1 + 3 + 7


def test_a_guard_diverges_in_one_warp(analysed):
    source = """extern "C" __global__ void k(float* a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = 1;
}"""
    analysis = analysed(source, (2,), (80,), (floats(100), 100))
    for counters in (analysis.counters, analysis.written_counters):
        guard, body = counters.by_line[3], counters.by_line[4]
        assert (guard["branches"], guard["divergent_branches"], guard["branch_active_lanes"]) == (6, 1, 160)
        assert body["wasted_lanes"] * 100 == body["active_lanes"] * 12


def test_an_unknown_counter_lists_the_known_ones(analysed):
    with pytest.raises(KeyError, match="global_load_sectors"):
        analysed(GATHER, (1,), (32,), (floats(32), floats(32), 1, 0)).counters["sectors"]
