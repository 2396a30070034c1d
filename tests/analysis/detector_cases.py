"""The edges of each detector, as mistakes beside their repairs, in the notation of `beginners_mistakes.py`.

`only`: there must be no other finding. `never`: words that no message may have. `fixed_launch`: words of the advice
for a student, who cannot change the launch.
"""

# ruff: noqa: C408, E501
import numpy as np


def floats(*shape):
    return np.random.default_rng(1).standard_normal(shape).astype(np.float32)


def zeros(count):
    return np.zeros(count, np.int32)


def case(kind, says, parameters, body, args, grid=1, block=64, prelude="", only=True, **rest):
    source = (
        f'{prelude}extern "C" __global__ void k({parameters}) {{\n  [[maybe_unused]] int t = threadIdx.x;{body}\n}}'
    )
    grid, block = (shape if isinstance(shape, tuple) else (shape,) for shape in (grid, block))
    return dict(source=source, kinds=[kind], says=says, args=args, grid=grid, block=block, only=only, **rest)


LAST_BLOCK = """
  __shared__ bool last;
  if (t == 0) {
    partial[blockIdx.x] = blockIdx.x; // here
    %s
    last = atomicAdd(count, 1) == gridDim.x - 1;
  }
  %s
  if (last && t < gridDim.x) atomicAdd(total, partial[t]); // here"""

# fmt: off
CASES = {
    "guard_off_by_one": case("out-of-bounds", ["thread 60 wrote c[60]", "a[60]", "60 elements"], "float* a, float* c, int n", """
  if (t @[<=|<]@ n) c[t] = a[t]; // here""", (floats(60), floats(60), 60)),
    "unsigned_index_wraps": case("out-of-bounds", ["-1 wrapped"], "float* a, float* c", """
  c[t] = @[a[threadIdx.x - 1]|t ? a[t - 1] : 0]@; // here""", (floats(64), floats(64))),
    "rows_and_columns_swapped": case("out-of-bounds", ["thread (", "out["], "float* out, int rows, int cols", """
  int row = threadIdx.y;
  out[@[t * cols + row|row * cols + t]@] = 1; // here""", (floats(4, 8), 4, 8), block=(8, 4)),
    "shared_array_too_small": case("out-of-bounds", ["s[32]", "32 elements", "31 more threads"], "float* a", """
  __shared__ float s[@[32|64]@];
  s[t] = a[t]; // here
  __syncthreads();
  if (t < 32) a[t] = s[31 - t];""", (floats(64),)),
    "tile_row_past_end": case("out-of-bounds", ["tile[8][0]", "[8][8]"], "float* a", """
  __shared__ float tile[8][8];
  tile[t / 8][t % 8] = a[t];
  __syncthreads();
  a[t] = tile[(t / 8 + 1) @[|% 8]@][t % 8]; // here""", (floats(64),)),
    "shared_mem_in_elements": case("out-of-bounds", ["shared_mem is 64", "bytes"], "float* a", """
  extern __shared__ float s[];
  s[t] = a[t]; // here
  a[t] = s[t]; // here""", (floats(64),), shared_mem=256, wrong=dict(shared_mem=64), only=False),
    "local_array_overrun": case("out-of-bounds", ["items[4]"], "float* a, int n", """
  float items[4];
  for (int i = 0; i @[<=|<]@ n; ++i) items[i] = i; // here
  a[t] = items[t % 4];""", (floats(64), 4)),
    "constant_table_overrun": case("out-of-bounds", ["weights[3]"], "float* a", """
  a[t] = weights[t % @[4|3]@]; // here""", (floats(64),), prelude="__constant__ float weights[3] = {1, 2, 3};\n"),
    "vector_tail": case("out-of-bounds", ["a[62]", "16 bytes wide"], "float* a, float* c, int n", """
  if (@[4 * t < n|4 * t + 4 <= n]@) ((float4*)c)[t] = ((float4*)a)[t]; // here""", (floats(62), floats(64), 62)),
    "null_pointer": case("out-of-bounds", ["null pointer"], "float* a", """
  float* p = @[nullptr|a]@;
  p[t] = 1; // here""", (floats(64),)),
    "misaligned_vector": case("misaligned", ["a[1]", "multiple of 4"], "float* a, float4* c", """
  c[t] = *(float4*)(a + 4 * t + @[1|4]@); // here""", (floats(300), floats(256))),
    "first_barrier_missing": case("race", ["s[", "on line 4", "between the write and the read"], "float* a", """
  __shared__ float s[64];
  s[t] = a[t];
  @[|__syncthreads();]@
  a[t] = s[63 - t]; // here""", (floats(64),)),
    "tree_without_barriers": case("race", ["__syncthreads()"], "float* a", """
  __shared__ float s[128];
  s[t] = a[t];
  __syncthreads();
  for (int d = 64; d; d /= 2) {
    if (t < d) s[t] += s[t + d]; // here
    @[|__syncthreads();]@
  }
  if (t == 0) a[0] = s[0];""", (floats(128),), block=128),
    "syncwarp_across_warps": case("race", ["Put __syncthreads()"], "float* a", """
  __shared__ float s[64];
  s[t] = a[t];
  @[__syncwarp|__syncthreads]@();
  a[t] = s[(t + 1) % 64]; // here""", (floats(64),)),
    "half_a_warp_synchronised": case("race", ["__syncwarp()"], "float* a", """
  __shared__ float s[32];
  s[t] = a[t];
  __syncwarp(t < 16 ? 0xffff : 0xffff0000);
  a[t] = s[t ^ @[16|8]@]; // here""", (floats(32),), block=32),
    "barrier_across_blocks": case("race", ["block 1", "block 0", "second launch"], "float* a, float* c", """
  int i = blockIdx.x * 64 + t;
  a[i] = i; // here
  __syncthreads();
  c[i] = a[i ^ @[64|32]@]; // here""", (floats(128), floats(128)), grid=2),
    "stencil_in_place": case("race", ["a["], "float* a, float* c", """
  if (t > 0 && t < 63) @[a|c]@[t] = a[t - 1] + a[t + 1]; // here""", (floats(64), floats(64))),
    "sum_into_one_element": case("race", ["total[0]", "atomicAdd"], "float* a, float* total", """
  @[*total += a[t]|atomicAdd(total, a[t])]@; // here""", (floats(64), floats(1))),
    "total_zeroed_by_one_block": case("race", ["atomically"], "int* total", """
  @[if (blockIdx.x == 0 && t == 0) *total = 0;|]@ // here
  __syncthreads();
  atomicAdd(total, 1); // here""", (zeros(1),), grid=2),
    "bins_read_while_counted": case("race", ["bins["], "int* out", """
  __shared__ int bins[4];
  if (t < 4) bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[t % 4], 1); // here
  @[|__syncthreads();]@
  if (t >= 60) out[t - 60] = bins[t - 60]; // here""", (zeros(4),)),
    "flag_cleared_without_barrier": case("race", ["wrote found,"], "int* out", """
  __shared__ int found;
  if (t == 0) found = 0; // here
  @[|__syncthreads();]@
  if (t % 8 == 0) @[found = 1|atomicOr(&found, 1)]@; // here
  __syncthreads();
  out[t] = found;""", (zeros(64),)),
    "everyone_writes_the_result": case("race", ["same value", "one thread"], "int* out", """
  @[|if (t == 0)]@ out[0] = 7; // here""", (zeros(1),), may_warn=True),
    "everyone_writes_and_reads_back": case("race", ["same value"], "int* out", """
  __shared__ int start;
  @[|if (t == 0)]@ start = 7; // here
  @[|__syncthreads();]@
  out[t] = start;""", (zeros(64),), may_warn=True),
    "word_over_a_neighbours_byte": case("race", ["bytes[5]"], "char* bytes", """
  if (t == 0) ((int*)bytes)[1] = 3; // here
  if (t == 1) bytes[@[5|8]@] = 1; // here""", (np.zeros(16, np.int8),)),
    "last_block_without_fence": case("race", ["partial[", "__threadfence()"], "int* partial, int* count, int* total",
        LAST_BLOCK % ("@[|__threadfence();]@", "__syncthreads();"), (zeros(5), zeros(1), zeros(1)), grid=5),
    "last_block_with_block_fence": case("race", ["partial["], "int* partial, int* count, int* total",
        LAST_BLOCK % ("@[__threadfence_block|__threadfence]@();", "__syncthreads();"), (zeros(5), zeros(1), zeros(1)), grid=5),
    "lock_without_fence": case("race", ["count[0]"], "int* lock, int* count", """
  if (t == 0) {
    while (atomicCAS(lock, 0, 1)) {}
    *count += 1; // here
    @[|__threadfence();]@
    atomicExch(lock, 0);
  }""", (zeros(1), zeros(1)), grid=4),
    "write_after_the_fence": case("race", ["data[0]"], "int* flag, int* data, int* out", """
  if (t == 0) { @[__threadfence(); *data = 5;|*data = 5; __threadfence();]@ atomicExch(flag, 1); } // here
  if (t == 32) { while (!atomicAdd(flag, 0)) {} *out = *data; } // here""", (zeros(1), zeros(1), zeros(1))),
    "volatile_flag": case("race", [], "int* flag, int* data, int* out", """
  if (t == 0) { *data = 5; __threadfence(); @[*(volatile int*)flag = 1|atomicExch(flag, 1)]@; } // here
  if (t == 32) { while (!@[*(volatile int*)flag|atomicAdd(flag, 0)]@) {} *out = *data; } // here""",
        (zeros(1), zeros(1), zeros(1)), only=False),
    "halo_not_loaded": case("uninitialized", ["s[0]", "thread 0"], "float* a", """
  __shared__ float s[65];
  s[t + 1] = a[t];
  @[|if (t == 0) s[0] = 0;]@
  __syncthreads();
  a[t] = s[t] + s[t + 1]; // here""", (floats(64),)),
    "shared_bins_not_zeroed": case("uninitialized", ["bins["], "int* out", """
  __shared__ int bins[4];
  @[|if (t < 4) bins[t] = 0;]@
  __syncthreads();
  atomicAdd(&bins[t % 4], 1); // here
  __syncthreads();
  if (t < 4) out[t] = bins[t]; // here""", (zeros(4),)),
    "sum_not_started": case("uninitialized", ["variable"], "float* a, int n", """
  float sum @[|= 0]@; // here
  for (int i = 0; i < n; ++i) sum += i; // here
  a[t] = sum;""", (floats(64), 3)),
    "local_array_not_started": case("uninitialized", ["sums["], "float* a", """
  float sums[4] @[|= {}]@;
  for (int i = 0; i < 8; ++i) sums[i % 4] += i; // here
  a[t] = sums[t % 4];""", (floats(64),)),
    "barrier_in_each_branch": case("barrier", ["line 5"], "float* a", """
  if (t < 32) { a[t] = 1; @[__syncthreads();|]@ } // here
  else {
    a[t] = 2; @[__syncthreads();|]@
  }""", (floats(64),)),
    "barrier_skipped_by_guard": case("barrier", ["thread 40 and 23 others", "never reached"], "float* a, int n", """
  if (n < 0) return;
  if (t < n) {
    a[t] = 1;
    @[__syncthreads();|]@ // here
  }""", (floats(64), 40)),
    "barrier_in_loop_of_unequal_length": case("barrier", [], "float* a, int n", """
  for (int i = t; i < @[n|128]@; i += 64) {
    if (i < n) a[i] = 1;
    __syncthreads(); // here
  }""", (floats(100), 100)),
    "return_before_barrier": case("barrier", ["returned on line 4"], "float* a, int n", """
  __shared__ float s[64];
  @[if (t >= n) return;|]@
  if (t < n) s[t] = a[t];
  __syncthreads(); // here
  if (t < n) a[t] = s[n - 1 - t];""", (floats(40), 40), may_warn=True),
    "shuffle_after_lanes_left": case("shuffle", ["lane 2"], "float* a, int n", """
  @[if (t >= n) return;|]@
  float v = t < n ? a[t] : 0;
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(0xffffffff, v, d); // here
  if (t == 0) a[0] = v;""", (floats(20), 20), block=32),
    "full_mask_inside_branch": case("shuffle", ["lanes 16 to 31"], "float* a", """
  float v = a[t];
  if (t < 16) v = __shfl_xor_sync(@[0xffffffff|0xffff]@, v, 1); // here
  __syncthreads();
  a[t] = v;""", (floats(32),), block=32, only=False),
    "own_lane_not_in_mask": case("shuffle", ["own lane, 16", "0x0000ffff"], "float* a", """
  a[t] = __shfl_sync(@[0xffff|0xffffffff]@, a[t], 0); // here""", (floats(32),), block=32),
    "unsigned_countdown": case("endless-loop", ["thread 0"], "int* a", """
  int sum = 0;
  for (@[unsigned|int]@ i = 5; i >= 0; --i) sum += i; // here
  a[t] = sum;""", (zeros(64),), only=False),
    "lock_never_released": case("endless-loop", [], "int* lock", """
  while (atomicCAS(lock, 0, 1)) {} // here
  @[|atomicExch(lock, 0);]@""", (zeros(1),), block=4),
    "failed_assert": case("assert", ["assert(t < n)", "thread 60", "3 more threads"], "int n", """
  assert(t < n); // here""", (64,), wrong=dict(args=(60,))),
    "read_after_a_swap": case("race", ["a[0]"], "int* a", """
  atomicCAS(a, 0, t);
  @[|__syncthreads();]@
  a[1 + t] = a[0]; // here""", (zeros(65),)),
    "race_in_a_struct": case("race", ["tiles[1].a[0][2]"], "int* a", """
  __shared__ struct { int n, a[4][8]; } tiles[2];
  @[|if (t == 0)]@ tiles[1].a[0][2] = t; // here
  __syncthreads();
  a[t] = tiles[1].a[0][2];""", (zeros(64),)),
    "unset_member": case("uninitialized", ["used a variable"], "int* a", """
  struct { int x, y; } p@[| = {}]@;
  p.x = 1;
  a[t] = p.y; // here""", (zeros(64),)),
    "misaligned_store_of_constants": case("misaligned", ["16 bytes", "a[1]"], "float* a", """
  *(float4*)(a + @[1|4]@) = make_float4(1, 2, 3, 4); // here""", (floats(8),), block=1),
    "misaligned_stores_that_overlap": case("misaligned", ["16 bytes"], "float* a", """
  *(float4*)(a + t@[| * 4]@) = make_float4(t, 2, 3, 4); // here""", (floats(256),)),
    "misaligned_shared_store_of_constants": case("misaligned", ["8 bytes"], "float* a, int n", """
  __shared__ __align__(16) float s[8];
  *(float2*)(s + n) = make_float2(1, 2); // here
  __syncthreads();
  a[0] = s[n + t];""", (floats(8), 2), block=1, wrong=dict(args=(floats(8), 1))),
}
# fmt: on
