"""Correct kernels that look like mistakes."""

import numpy as np
import pytest

# name: (grid, block, prelude, body, the expected start of `out`)
KERNELS = {
    "a_retry_loop_that_starts_with_a_plain_read": (3, 64, "", """
  int seen = out[0], assumed;
  do {
    assumed = seen;
    seen = atomicCAS(out, assumed, max(assumed, i));
  } while (seen != assumed);""", [191]),
    "a_retry_loop_that_most_threads_skip": (3, 64, "", """
  int seen = out[0];
  while (i % 50 == 0 && seen < i)
    seen = atomicCAS(out, seen, i);""", [150]),
    "neighbouring_bytes": (2, 64, "", """
  __shared__ char s[64];
  s[t] = 1;
  ((char*)data)[i] = s[t];
  if (i == 0) out[0] = s[0];""", [1]),
    "order_passed_along_partial_masks": (1, 32, "", """
  __shared__ int s;
  if (t == 0) s = 9;
  if (t < 2) __syncwarp(0b011);
  if (t == 1 || t == 2) __syncwarp(0b110);
  if (t == 2) out[0] = s;""", [9]),
    "syncwarp_in_both_branches": (1, 32, "", """
  __shared__ int s[32];
  if (t % 2) { s[t] = 1; __syncwarp(); out[t] = s[t ^ 1]; }
  else { s[t] = 2; __syncwarp(); out[t] = s[t ^ 1]; }""", [1, 2]),
    "global_memory_across_a_barrier": (3, 64, "", """
  data[i] = i;
  __syncthreads();
  out[i] = data[i ^ 63];""", [63, 62]),
    "blocks_with_different_numbers_of_barriers": (4, 64, "", """
  __shared__ int s[64];
  int v = t;
  for (int round = 0; round <= blockIdx.x; ++round) {
    s[t] = v;
    __syncthreads();
    v = s[(t + 1) % 64];
    __syncthreads();
  }
  out[i] = v;""", [1, 2]),
    "a_whole_block_returns": (2, 64, "", """
  if (blockIdx.x == 1) return;
  __syncthreads();
  out[t] = 4;""", [4]),
    "every_thread_takes_a_lock": (2, 40, "", """
  while (atomicCAS(data, 0, 1)) {}
  __threadfence();
  out[0] += 1;
  __threadfence();
  atomicExch(data, 0);""", [80]),
    "lock_in_shared_memory": (2, 40, "", """
  __shared__ int lock, count;
  if (t == 0) lock = count = 0;
  __syncthreads();
  for (bool done = false; !done;) {
    if (atomicCAS(&lock, 0, 1) == 0) { ++count; __threadfence_block(); atomicExch(&lock, 0); done = true; }
  }
  __syncthreads();
  if (t == 0) out[blockIdx.x] = count;""", [40, 40]),
    "a_block_holds_the_lock": (4, 32, "", """
  if (t == 0) while (atomicCAS(data, 0, 1)) {}
  __syncthreads();
  out[t] += 1;
  __syncthreads();
  if (t == 0) { __threadfence(); atomicExch(data, 0); }""", [4, 4]),
    "last_block_resets_its_counter": (300, 256, "__device__ unsigned count;", """
  __shared__ bool last;
  if (t == 1) data[blockIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (t == 0) last = atomicInc(&count, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (last) {
    for (int b = t; b < gridDim.x; b += blockDim.x) atomicAdd(out, data[b]);
    if (t == 0) count = 0;
  }""", [300]),
    "one_thread_fences_for_its_block": (3, 64, "__device__ unsigned count;", """
  __shared__ bool last;
  data[i] = 1;
  __syncthreads();
  if (t == 0) { __threadfence(); last = atomicAdd(&count, 1) == gridDim.x - 1; }
  __syncthreads();
  if (last) out[t] = data[t] + data[t + 64] + data[t + 128];""", [3, 3]),
    "flags_passed_from_block_to_block": (5, 32, "", """
  int b = blockIdx.x;
  if (t == 0) {
    if (b) while (!atomicAdd(&data[b - 1], 0)) {}
    out[b] = b ? out[0] + out[b - 1] : 1;
    __threadfence();
    atomicExch(&data[b], 1);
  }""", [1, 2, 3, 4, 5]),
    "slots_claimed_by_an_atomic": (2, 64, "", """
  if (i % 2) out[atomicAdd(data, 1)] = 6;""", [6, 6]),
    "unwritten_values_that_go_nowhere": (1, 32, "", """
  __shared__ int s[64];
  s[t] = 3;
  __syncthreads();
  int unused = s[t + 32];
  out[t] = s[31 - t];""", [3]),
    "two_names_for_dynamic_memory": (1, 32, "", """
  extern __shared__ int words[];
  extern __shared__ char bytes[];
  words[t] = t;
  __syncthreads();
  out[t] = bytes[4 * (31 - t)];""", [31]),
    "cooperative_tiles": (1, 64, "#include <cooperative_groups.h>\n", """
  auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  __shared__ int s[64];
  s[t] = t;
  tile.sync();
  out[t] = s[t ^ 7];""", [7, 6]),
}  # fmt: skip


@pytest.mark.parametrize("name", KERNELS)
def test_no_false_alarm(analysed, name):
    grid, block, prelude, body, expected = KERNELS[name]
    source = f"""{prelude}
extern "C" __global__ void k(int* out, int* data) {{
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;{body}
}}"""
    args = np.zeros(512, np.int32), np.zeros(512, np.int32)
    analysis = analysed(source, (grid,), (block,), args, shared_mem=128 * ("extern __shared__" in body))
    assert [finding for finding in analysis.findings if finding.kind != "compile"] == []
    out = analysis.bound.arrays[0]
    assert out.read(analysis.result.contents(out.allocation))[: len(expected)].tolist() == expected
