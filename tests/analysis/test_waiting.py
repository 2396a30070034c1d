"""Waits that are missing, for an asynchronous copy, and waits that cannot end, for blocks that cannot start."""

import numpy as np
import pytest

from warplab import trace
from warplab.standin import RawKernel, arange, zeros

COPY, COMMIT, BARRIER = "__pipeline_memcpy_async(&s[t], &a[t], 4);", "__pipeline_commit();", "__syncthreads();"
SECOND = "__pipeline_memcpy_async(&s[64 + t], &a[t], 4);"
OWN, OTHERS = "out[t] = s[t];", "out[t] = s[63 - t];"


def wait(spared=0):
    return f"__pipeline_wait_prior({spared});"


def copy_findings(*steps):
    head = '#include <cuda_pipeline.h>\nextern "C" __global__ void k(const float* a, float* out) {'
    source = f"{head}\n__shared__ float s[128]; int t = threadIdx.x;\n{' '.join(steps)}\n}}"
    return trace(RawKernel(source, "k"), (1,), (64,), (arange(64, dtype="f4"), zeros(64, "f4"))).findings


@pytest.mark.parametrize(
    ("code", "steps"),
    [
        ("copy-not-awaited", (COPY, COMMIT, BARRIER, OTHERS)),
        ("copy-not-awaited", (SECOND, COMMIT, COPY, COMMIT, wait(1), OWN)),
        ("copy-not-committed", (COPY, wait(), BARRIER, OTHERS)),
        ("barrier-before-wait", (COPY, COMMIT, BARRIER, wait(), OTHERS)),
    ],
)
def test_a_copy_that_is_read_too_early(code, steps):
    [finding] = copy_findings(*steps)
    assert (finding.kind, finding.code, finding.line) == ("race", code, 4)
    assert "wait" in finding.message


@pytest.mark.parametrize(
    "steps",
    [
        (COPY, COMMIT, wait(), BARRIER, OTHERS),  # what the advice asks for, in every case
        (COPY, COMMIT, SECOND, COMMIT, wait(1), OWN, wait()),
        (COPY, COMMIT, wait(), "__syncwarp(); out[t] = s[t ^ 1];"),
    ],
)
def test_a_copy_that_is_waited_for(steps):
    assert copy_findings(*steps) == []


def block_findings(body, blocks, threads=32):
    head = 'extern "C" __global__ void k(int* flags, int* out) { int b = blockIdx.x; if (threadIdx.x || b < 0) return;'
    arrays = zeros(blocks + 1, np.int32), zeros(blocks, np.int32)
    return trace(RawKernel(f"{head}\n{body}\n}}", "k"), (blocks,), (threads,), arrays).findings


GRID_BARRIER = "atomicAdd(flags, 1); while (atomicAdd(flags, 0) < gridDim.x); out[b] = 1;"


@pytest.mark.parametrize(("blocks", "threads", "held"), [(641, 32, 640), (41, 1024, 40), (300, 256, 160)])
def test_a_barrier_across_more_blocks_than_a_t4_holds(blocks, threads, held):
    [finding] = block_findings(GRID_BARRIER, blocks, threads)
    assert (finding.kind, finding.code, finding.line) == ("endless-loop", "waits-for-blocks", 2)
    assert f"holds {held} at once" in finding.message
    assert block_findings(GRID_BARRIER, held, threads) == []


@pytest.mark.parametrize(
    "body",
    [
        "out[b] = 1; __threadfence(); if (atomicAdd(flags, 1) == gridDim.x - 1) flags[1] = out[0];",  # the advice
        "if (b) while (!atomicAdd(flags + b - 1, 0)); atomicExch(flags + b, 1);",
        "atomicExch(flags + b, 1); while (!atomicAdd(flags + (b ^ 1), 0));",
        "while (atomicCAS(flags, 0, 1)); __threadfence(); out[0]++; __threadfence(); atomicExch(flags, 0);",
        "for (int i; (i = atomicAdd(flags, 1)) < gridDim.x;) out[i] = 1;",
    ],
    ids=["the last block goes on", "a look back", "a wait for a neighbour", "a lock", "a queue of work"],
)
def test_waits_that_any_card_can_end(body):
    assert block_findings(body, 50, 1024) == []


def test_a_wait_that_the_compiler_hoists_and_its_repair():
    body = "if (b) {{ while (!{}); out[b] = 1; }} else {};"
    assert {f.kind for f in block_findings(body.format("flags[0]", "flags[0] = 1"), 2)} <= {"race", "endless-loop"}
    assert block_findings(body.format("atomicAdd(flags, 0)", "atomicExch(flags, 1)"), 2) == []
