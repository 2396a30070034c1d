"""Mistakes of barriers, warps and atomics. Each repair does what the words in `says` tell the reader to do."""

# ruff: noqa: E501
import numpy as np

from .detector_cases import case, floats, zeros

A_OUT = "const float* a, float* out"
BEST = "const int* a, int* best, int* flags"
RISING = np.arange(64, dtype=np.int32), zeros(1), zeros(64)


def in_a_warp(kind, says, body, block=32, **rest):
    return case(kind, says, A_OUT, body, (floats(64), floats(64)), block=block, **rest)


def early_return(guard, prelude=""):
    body = f"""
  @[{guard}|]@
  __syncthreads(); // here
  if (t < n) a[t] = 1;"""
    return case("barrier", ["returned on line", "guard"], "float* a, int n", body, (floats(40), 40), prelude=prelude, may_warn=True)  # fmt: skip


CASES = {
    "shuffle_as_a_barrier": in_a_warp("race", ["no barrier for memory", "__syncwarp()"], """
  __shared__ float s[32];
  s[t] = a[t];
  float first = __shfl_sync(0xffffffff, a[t], 0);
  @[|__syncwarp();]@
  out[t] = s[31 - t] - first; // here"""),
    "vote_as_a_barrier": in_a_warp("race", ["__syncwarp()"], """
  __shared__ float s[64];
  s[t] = a[t];
  bool any = __any_sync(0xffffffff, a[t] > 0);
  @[|__syncwarp();]@
  out[t] = s[t ^ 1] + any; // here""", block=64),
    "active_mask_for_a_sum": in_a_warp("shuffle", ["__activemask", "0xffffffff"], """
  float v = a[t];
  if (v < 0) v = expf(v);
  unsigned mask = @[__activemask()|0xffffffff]@; // here
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(mask, v, d);
  if (t == 0) *out = v;""", may_warn=True),
    "active_mask_in_a_helper": in_a_warp("shuffle", ["__activemask"], """
  out[t] = warp_max(a[t]);""", may_warn=True, prelude="""__device__ double warp_max(double v) {
  for (int d = warpSize / 2; d; d /= 2) v = fmax(v, __shfl_xor_sync(@[__activemask()|0xffffffff]@, v, d)); // here
  return v;
}
"""),
    "active_mask_in_a_branch": in_a_warp("shuffle", ["__ballot_sync"], """
  float v = a[t];
  @[|unsigned mask = __ballot_sync(0xffffffff, t < 16);]@
  if (t < 16) {
    @[unsigned mask = __activemask();|]@ // here
    for (int d = 1; d < 16; d *= 2) v += __shfl_xor_sync(mask, v, d);
    out[t] = v;
  }""", may_warn=True),
    "width_of_twelve": in_a_warp("shuffle", ["width of 12", "16 lanes"], """
  out[t] = __shfl_sync(0xffffffff, a[t], 0, @[12|16]@); // here"""),
    "width_of_the_block": in_a_warp("shuffle", ["width of 64", "leave the width out"], """
  out[t] = __shfl_up_sync(0xffffffff, a[t], 1 @[, blockDim.x|]@); // here""", block=64),
    "partial_warp_for_a_student": in_a_warp("shuffle", ["only 20 lanes"], """
  float other = __shfl_down_sync(0xffffffff, a[t], 1); // here
  @[|if (t + 1 < blockDim.x)]@ out[t] = other;""", block=20, fixed_launch="only if its lane"),

    "atomic_of_block_scope": case("race", ["total", "Drop the _block"], "const float* a, float* total", """
  @[atomicAdd_block|atomicAdd]@(total, a[blockIdx.x * blockDim.x + t]); // here""", (floats(128), floats(1)), 4, 32),
    "block_scope_after_a_fence": case("race", ["Drop the _block"], "int* count", """
  __threadfence_block();
  @[atomicAdd_block|atomicAdd]@(count, 1); // here""", (zeros(1),), 2),
    "atomics_of_two_scopes": case("race", ["Drop the _block"], "int* best", """
  if (blockIdx.x == 0) @[atomicMax_block|atomicMax]@(best, t); // here
  else atomicMax(best, t); // here""", (zeros(1),), 2),

    "barrier_missing_in_a_small_block": in_a_warp("race", ["__syncthreads()"], """
  __shared__ float s[4];
  s[t] = a[t];
  @[|__syncthreads();]@
  out[t] = s[3 - t]; // here""", block=4, never=["__syncwarp"]),
    "barrier_missing_in_a_students_first_launch": in_a_warp("race", ["__syncthreads()"], """
  __shared__ float s[32];
  s[t] = a[t];
  @[|__syncthreads();]@
  out[t] = s[31 - t]; // here""", fixed_launch="other. The same goes for 31 more elements of s. Put __syncthreads()"),
    "barrier_missing_for_two_tiles": in_a_warp("race", ["__syncthreads()"], """
  __shared__ float near[64], far[64];
  near[t] = far[t] = a[t];
  @[|__syncthreads();]@
  out[t] = near[t ^ 1] + far[t ^ 32]; // here""", block=64, only=False, never=["__syncwarp"]),
    "read_and_write_on_one_line": in_a_warp("race", ["Read into a variable first", "__syncthreads()"], """
  @[out[t] = out[(t + 1) % 64];|float next = out[(t + 1) % 64]; __syncthreads(); out[t] = next;]@ // here""", block=64),
    "cub_storage_used_again": in_a_warp("race", ["__syncthreads()"], """
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ Reduce::TempStorage storage;
  float sum = Reduce(storage).Sum(a[t]);
  @[|__syncthreads();]@
  sum += Reduce(storage).Sum(-a[t]); // here
  if (t == 0) *out = sum;""", block=64, prelude="#include <cub/block/block_reduce.cuh>\n", nvrtc_only=True),

    "return_in_a_macro": early_return("LEAVE_IF(t >= n);", "#define LEAVE_IF(c) if (c) return\n"),
    "return_in_a_macro_of_a_macro": early_return("GUARD(t, n);", "#define QUIT return\n#define GUARD(i, n) \\\n  do { if (i >= n) { QUIT; } } while (0)\n"),
    "return_after_a_string": early_return('if (t >= n) { if (n < 0) printf("http://x"); return; }'),
    "return_in_a_string_or_an_unused_macro": case("barrier", ["never reached"], "float* a, int n", """
  if (t < n) { if (n < 0) printf("return;"); @[__syncthreads();|]@ } // here
  @[|__syncthreads();]@""", (floats(40), 40), prelude="#define QUIT return;\n"),

    "read_that_is_thrown_away": case("race", ["never used", "inside the if"], "float* y, int n", """
  @[float v = y[min(t, n - 1)];|]@ // here
  if (t < n) y[t] = @[v|y[t]]@ / 2; // here""", (floats(40), 40), may_warn=True),
    "read_thrown_away_in_a_tree": in_a_warp("race", ["never used"], """
  __shared__ float s[64];
  s[t] = a[t];
  for (int d = 32; d; d /= 2) {
    __syncthreads();
    @[float other = s[t ^ d];|]@ // here
    if (t < d) s[t] += @[other|s[t + d]]@; // here
  }
  if (t == 0) *out = s[0];""", block=64, may_warn=True),
    "read_that_only_some_throw_away": case("race", [], "float* y, float* out, int n", """
  float v = y[min(t, n - 1)]; // here
  @[|__syncthreads();]@
  if (t < n) y[t] = v / 2; // here
  if (t == 63) *out = v;""", (floats(40), floats(1), 40)),
    "read_that_is_only_printed": case("race", [], "int* y", """
  y[t] = t;
  @[|__syncthreads();]@
  if (t == 0) printf("%d", y[63]); // here""", (zeros(64),)),
    "read_that_is_passed_on_through_shared_memory": case("race", [], "int* y, int* out", """
  __shared__ int s[64];
  y[t] = t;
  @[|__syncthreads();]@
  s[t] = y[63 - t]; // here
  __syncthreads();
  out[t] = s[t ^ 1];""", (zeros(64), zeros(64))),
    "writes_that_race_around_an_unused_read": case("race", ["wrote y[0]"], "int* y", """
  if (t == 0) y[0] = 1;
  @[|__syncthreads();]@
  if (t == 1) { [[maybe_unused]] int unused = y[0]; }
  @[|__syncthreads();]@
  if (t == 2) y[0] = 2; // here""", (zeros(1),), only=False),
    "peek_before_an_atomic_max": case("race", ["call atomicMax without the test"], BEST, """
  int v = a[t];
  @[if (v > *best)|]@ atomicMax(best, v); // here""", RISING, may_warn=True),
    "peek_at_the_second_element": case("race", ["atomicMin"], BEST, """
  @[if (-a[t] < flags[1])|]@ atomicMin(flags + 1, -a[t]); // here""", RISING, may_warn=True),
    "peek_in_a_loop_on_shared_memory": case("race", ["call atomicMin without the test"], BEST, """
  __shared__ int least;
  if (t == 0) least = 99;
  __syncthreads();
  for (int j = t; j < 64; j += blockDim.x) {
    @[if (a[j] >= least) continue;|]@ // here
    atomicMin(&least, a[j]); // here
  }
  __syncthreads();
  if (t == 0) *best = least;""", RISING, block=16, may_warn=True),
    "peek_that_decides_more": case("race", [], BEST, """
  int v = a[t];
  @[if (v > *best) { atomicMax(best, v);|if (v > atomicMax(best, v)) {]@ flags[t] = 1; } // here""", RISING),
    "peek_that_is_counted": case("race", [], BEST, """
  int v = a[t], won = 0;
  @[if (v > *best) { atomicMax(best, v);|if (v > atomicMax(best, v)) {]@ won = 1; } // here
  flags[t] = won;""", RISING),
    "peek_and_then_the_result_too_soon": case("race", ["read best"], BEST, """
  @[if (a[t] > *best)|]@ atomicMax(best, a[t]);
  @[|__syncthreads();]@
  flags[t] = *best; // here""", RISING),
    "peek_before_an_atomic_add": case("race", [], BEST, """
  @[if (*best < 10)|]@ atomicAdd(best, 1); // here""", RISING),
}  # fmt: skip
