"""Large launches, logs, overviews, slices and limits."""

import numpy as np
import pytest

from warplab.findings import KernelError
from warplab.sim.limits import Limits

from .memory import on_device

MILLION = 1_000_000
DOUBLE = """extern "C" __global__ void k(const float* a, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * a[i];
}"""
REVERSE = """extern "C" __global__ void k(float* a) {
  __shared__ float s[64];
  int t = threadIdx.x, i = blockIdx.x * 64 + t;
  s[t] = a[i];
  __syncthreads();
  a[i] = s[63 - t];
}"""


def ramp(count):
    return np.arange(count, dtype=np.float32)


def test_a_race_only_in_the_last_of_3907_blocks(analysed):
    source = DOUBLE.replace("out[i]", "out[i == n - 1 ? i - 1 : i]")
    analysis = analysed(source, (3907,), (256,), (ramp(MILLION), ramp(MILLION), MILLION))
    (race,) = analysis.races
    assert analysis.findings == [race.finding]
    assert {(touch.block, touch.thread, touch.index) for touch in (race.first, race.second)} == {
        (3906, 62, MILLION - 2),
        (3906, 63, MILLION - 2),
    }


def test_a_shared_memory_race_only_in_the_last_block(analysed):
    source = REVERSE.replace("__syncthreads();", "if (blockIdx.x < 3906) __syncthreads();")
    (race,) = analysed(source, (3907,), (64,), (ramp(3907 * 64),)).races
    assert (race.first.block, race.second.block, race.first.line, race.second.line) == (3906, 3906, 4, 6)


def test_a_race_between_the_first_and_last_of_many_blocks(analysed):
    source = DOUBLE.replace("a[i]", "(i == n - 1 ? out[0] : a[i])")
    (race,) = analysed(source, (1000,), (256,), (ramp(256_000), ramp(256_000), 256_000)).races
    assert (race.first.block, race.first.kind, race.second.block, race.second.kind) == (0, "store", 999, "load")


def test_a_million_threads_with_one_mistake_give_one_finding(analysed):
    source = DOUBLE.replace("out[i]", "out[threadIdx.x]")
    analysis = analysed(source, (3907,), (256,), (ramp(MILLION), ramp(MILLION), MILLION))
    (finding,) = analysis.findings
    assert "255 more elements of out" in finding.message
    assert "blockIdx" in finding.message
    a, out = analysis.overview.arrays
    assert (out.untouched, out.shared.sum(), a.untouched, a.shared.sum()) == (999_744, 256, 0, 0)
    assert analysis.overview.idle_threads == 192
    assert out.touched.size <= 1024


def test_the_log_holds_each_access_with_its_phase_and_values(analysed):
    analysis = analysed(REVERSE, (2,), (64,), (ramp(128),))
    for build in ("as written", "optimised"):
        log = analysis.log(1, build)
        summary = [(each.phase, each.line, each.kind, each.array.name) for each in log.accesses]
        assert summary == [(0, 4, "load", "a"), (0, 4, "store", "s"), (1, 6, "load", "s"), (1, 6, "store", "a")]
        assert log.accesses[2].indices.tolist() == list(range(63, -1, -1))
        assert log.accesses[2].values[:, 0].tolist() == list(range(127, 63, -1))
        assert [barrier.line for barrier in log.barriers] == [5]


def test_a_block_logged_later_sees_the_arrays_as_they_were_launched(analysed):
    a = on_device(ramp(64 * 200))
    analysis = analysed(REVERSE, (200,), (64,), (a,))
    a.read()[:] = -1
    assert analysis.log(100).accesses[0].values[0, 0] == 6400
    assert (a.read() == -1).all()


def test_a_block_with_a_finding_is_logged_with_its_fault(analysed):
    analysis = analysed(DOUBLE.replace("a[i]", "a[i == 5000 ? -3 : i]"), (100,), (100,), (ramp(9999), ramp(9999), 9999))
    assert list(analysis.finding_blocks.values()) == [50]
    (fault,) = [access for access in analysis.log(50).accesses if access.problem]
    assert (fault.threads.tolist(), fault.indices.tolist()) == ([0], [-3])
    assert analysis.overview.arrays[0].accesses_before_start == 1


def test_a_block_that_does_not_exist_is_refused(analysed):
    with pytest.raises(ValueError, match="blocks 0 to 1"):
        analysed(REVERSE, (2,), (64,), (ramp(128),)).log(2)


def test_the_last_writer_is_found_without_a_log(analysed):
    analysis = analysed(DOUBLE, (4,), (32,), (ramp(128), ramp(128), 100), log=False)
    touch = analysis.last_writer("out", 70)
    assert (touch.block, touch.thread, touch.line) == (2, 6, 3)
    assert analysis.last_writer("out", 100) is None


def test_writing_past_a_slice_is_an_error_and_reading_past_it_warns(analysed):
    (write,) = analysed(DOUBLE, (1,), (32,), (ramp(32), ramp(64)[8:38], 32)).findings
    assert (write.severity, write.kind) == ("error", "out-of-bounds")
    assert "out[30]" in write.message
    (read,) = analysed(DOUBLE, (1,), (32,), (ramp(64)[8:38], ramp(32), 32)).findings
    assert read.severity == "warning"


def test_a_race_through_two_names_for_one_array_gives_both(analysed):
    both = on_device(ramp(33))
    (finding,) = analysed(DOUBLE.replace("a[i]", "a[i + 1]"), (1,), (32,), (both, both, 32)).findings
    assert "out[1]" in finding.message
    assert "as a[1]" in finding.message


def test_too_much_work_is_a_limit(analysed):
    arguments = ramp(MILLION), ramp(MILLION), MILLION
    analysis = analysed(DOUBLE, (3907,), (256,), arguments, limits=Limits(launch_work=5000))
    assert analysis.halted and [finding.kind for finding in analysis.findings] == ["limit"]


def test_endless_recursion_is_refused(analysed):
    source = """__device__ int down(int n) { return n == 0 ? 0 : 1 + down(n - 2); }
extern "C" __global__ void k(int* out) { *out = down(5); }"""
    with pytest.raises(KernelError, match="200 calls deep"):
        analysed(source, (1,), (1,), (np.zeros(1, np.int32),))
