"""Past a limit there is a quick, clear refusal, and a kernel that never ends is a finding."""

import gc
import signal
import time

import numpy as np
import pytest

from warplab import KernelError, trace
from warplab.analysis.binding.arguments import bind
from warplab.analysis.pipeline import analyse
from warplab.sim import Limits
from warplab.standin import asarray, zeros

ENDLESS = {
    "nothing changes": "while (n > 0) o[t] += 1;",
    "unsigned is never negative": "for (unsigned j = n; j >= 0; j--) f[t] += j;",
    "halving stops at zero": "for (int s = n; s >= 0; s /= 2) { f[t] += s; __syncthreads(); }",
    "a lock is never released": "while (atomicCAS(o, 12345, 1) != 12345);",
}


def arguments():
    return zeros(64, np.float32), zeros(64, np.int32), np.int32(64)


def refusal(launch):
    with pytest.raises(KernelError) as raised:
        launch()
    [finding] = raised.value.findings
    assert finding.kind == "unsupported"
    return finding.message


@pytest.mark.parametrize("loop", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_loop_is_a_finding_within_seconds(traced, loop):
    start = time.process_time()
    first = traced(loop).findings[0]
    assert (first.kind, first.line) == ("endless-loop", 3)
    assert time.process_time() - start < 10


def test_a_long_loop_that_ends_is_no_finding(traced):
    run = traced("unsigned x = t; for (int j = 0; j < 50000; j++) x = x * 3 + 1; o[t] = x;")
    factor = pow(3, 50_000, 2**33)
    assert run.findings == []
    assert run.outputs[1].view(np.uint32).tolist() == [(t * factor + (factor - 1) // 2) % 2**32 for t in range(64)]


def test_a_plain_launch_that_never_ends_raises(kernel_of):
    with pytest.raises(KernelError, match="still in this loop"):
        kernel_of("while (n > 0) atomicAdd(o, 1);")((1,), (64,), arguments())


def test_too_many_threads(traced):
    assert "at most 67,108,864" in refusal(lambda: traced("o[t] = 1;", grid=2**20 + 1))


def test_too_deep(traced):
    function = "__device__ int down(int n) { return n < 0 ? 0 : down(n + 1) * down(n + 2); }"
    assert "200 calls deep" in refusal(lambda: traced("o[t] = down(n);", function))


def test_too_much_local_memory(traced):
    assert "allows 65,536" in refusal(lambda: traced("int a[100000]; a[n] = 1; o[t] = a[o[t]];"))


def test_too_many_instructions(kernel_of):
    bound = bind(kernel_of("f[t] += o[t];").__warplab_kernel__(), (10_000,), (64,), arguments(), 0)
    assert "more instructions" in refusal(lambda: analyse(bound, limits=Limits(launch_work=5000)))


def test_too_much_printed_text_is_cut_and_the_kernel_goes_on(traced):
    run = traced('for (int j = 0; j < 200; j++) printf("%20d\\n", j); o[t] = -1;')
    assert 100_000 < len(run.printed) < 100_100
    assert "keeps only the first 100,000" in run.printed
    assert (run.outputs[1] == -1).all()


def test_the_work_counted_is_the_same_every_time(kernel_of):
    bound = bind(kernel_of("for (int j = 0; j < t; j++) f[t] += j;").__warplab_kernel__(), (1,), (64,), arguments(), 0)
    assert analyse(bound).result.work == analyse(bound).result.work > 0


def test_an_interrupt_stops_a_trace_and_harms_nothing(kernel_of):
    kernel = kernel_of("for (int j = 0; j < n; j++) f[t] += j;")
    f, o = asarray(np.zeros(64, np.float32)), zeros(64, np.int32)
    trace(kernel, (1,), (64,), (f, o, 1))
    gc.collect()  # Python drops an interrupt that lands in a clean-up callback of earlier tests' garbage
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            trace(kernel, (1,), (64,), (f, o, 10**9))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert trace(kernel, (1,), (64,), (f, o, 4)).outputs[0].tolist() == [6] * 64


def test_too_large_a_device_variable(traced):
    assert "take 4,096 MiB" in refusal(lambda: traced("f[t] = big[n];", "__device__ float big[1u << 30];"))
