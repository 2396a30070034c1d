"""Past a limit there is a quick, clear refusal, and only a kernel that is proved never to end is called endless."""

import gc
import re
import signal

import numpy as np
import pytest

from warplab import KernelError, trace
from warplab.analysis.binding.arguments import bind
from warplab.analysis.pipeline import analyse
from warplab.sim import Limits
from warplab.sim.limits import work_limit
from warplab.standin import asarray, zeros

ENDLESS = {
    "nothing changes": "while (n > 0) o[t] += 1;",
    "unsigned is never negative": "for (unsigned j = n; j >= 0; j--) f[t] += j;",
    "halving stops at zero": "for (int s = n; s >= 0; s /= 2) { f[t] += s; __syncthreads(); }",
    "the wrong counter": "for (int i = 0, j = 0; i < n; j++) if (j % 3) f[t] += 1;",
    "a count that wraps": "for (int j = 0; j < 5 * n; j = (j + 1) & 255) f[t] = j;",
    "a cycle of three": "for (int j = 0; j < n; j = (j + 1) % 3) f[t] = j;",
    "only one thread": "for (int j = 0; j < n; j += t) f[t] = j;",
    "a lock is never released": "while (atomicCAS(o, 12345, 1) != 12345);",
    "a flag is never set": "int tries = 0; while (((volatile int*)o)[0] == 0) f[t] = ++tries;",
    "memory that stays": "int j = 0; while (o[j] >= 0) f[t] += 1;",
    "a call that gives the same": "float x = n; while (fabsf(x) > 0.5f) x = sqrtf(x);",
    "a vote that stays": "while (__syncthreads_or(t == n - 1)) f[t] += 1;",
}
LONG = {
    "a count in memory": "while (o[t] < 700) o[t]++;",
    "a flag written late": "int j = 0; o[t] = 0; while (!((volatile int*)o)[t]) o[t] = ++j > 700;",
    "a flag set by a call": "int j = 0; o[t] = 0; while (!atomicAdd(o + t, 0)) atomicMax(o + t, ++j / 700);",
    "an exit that few turns reach": "for (int j = 0;; j++) if (j == 700) { if (n > 0) break; }",
    "a step that few turns take": "for (int i = 0, j = 0; i < 2; j++) if (j % 400 == 399) i++;",
    "a wait for a slow thread": "if (t) while (!atomicAdd(o, 0)); else { for (int j = 0; j < 700; j++) "
    "atomicAdd(f, 1); atomicExch(o, 1); }",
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
def test_an_endless_loop_is_proved_with_little_work(kernel_of, loop):
    analysis = analyse(bind(kernel_of(loop).__warplab_kernel__(), (1,), (64,), arguments(), 0))
    assert (analysis.findings[0].kind, analysis.findings[0].line) == ("endless-loop", 3)
    assert analysis.result.work < 100_000


@pytest.mark.parametrize("loop", LONG.values(), ids=LONG)
def test_a_loop_that_only_looks_idle_is_not_called_endless(traced, loop):
    assert traced(loop).findings == []


@pytest.mark.parametrize("run", [trace, lambda kernel, *launch: kernel(*launch)], ids=["trace", "launch"])
@pytest.mark.parametrize(("blocks", "line"), [(1, 3), (4000, None)], ids=["a long loop", "many blocks"])
def test_out_of_work_is_a_limit_and_its_advice_lifts_it(kernel_of, run, blocks, line):
    turns = 2000 if blocks == 1 else 0
    kernel = kernel_of(f"unsigned h = t; for (int j = 0; j < {turns}; j++) h = h * h + n; if (h == 77) o[t] = h;")

    def findings(times):
        try:
            with work_limit(times):
                return getattr(run(kernel, (blocks,), (64,), arguments()), "findings", [])
        except KernelError as error:
            return error.findings

    small = 1e-7 if blocks > 1 else 4e-5
    [finding] = findings(small)
    assert (finding.kind, finding.line) == ("limit", line)
    for _ in range(3):
        if finding:
            finding = next(iter(findings(float(re.search(r"work_limit\((.+?)\)", finding.message)[1]))), None)
    assert finding is None


def test_a_launch_that_is_far_too_large_is_stopped_early(kernel_of):
    bound = bind(kernel_of("if (t == n) f[t] = 1;").__warplab_kernel__(), (1_000_000,), (64,), arguments(), 0)
    analysis = analyse(bound, limits=Limits(launch_work=10_000))
    assert [finding.kind for finding in analysis.findings] == ["limit"]
    assert analysis.halted and analysis.result.work < 1_000


@pytest.mark.parametrize("times", [0, -1, float("nan"), "10", True])
def test_the_limit_must_be_a_positive_number(times):
    with pytest.raises((TypeError, ValueError), match="ten times the usual work"), work_limit(times):
        pass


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
