// Each has one mistake, which both compilers must lead the detectors to, on the same line.
#include <cooperative_groups.h>

#define KERNEL(name) extern "C" __global__ void name(const float* a, const int* b, float* x, int* y, int n)
#define I (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(past_a_local_array) {
  float window[4], after[4] = {};
  for (int j = 0; j <= 4; ++j) window[j] = a[I + j];
  x[I] = window[I % 4] + after[I % 4];
}

KERNEL(sum_never_started) {
  float sum;
  for (int j = 0; j < n; j += 50) sum += a[j];
  x[I] = sum;
}

KERNEL(set_on_one_side) {
  int chosen;
  if (b[I] % 2) chosen = 1;
  y[I] = chosen;
}

KERNEL(member_never_set) {
  float4 v;
  v.x = v.y = v.z = a[I];
  reinterpret_cast<float4*>(x)[I] = v;
}

KERNEL(element_never_set) {
  int counts[4];
  counts[b[I] % 4] = 1;
  y[I] = counts[0];
}

KERNEL(misaligned_vector) {
  float4 v = *reinterpret_cast<const float4*>(a + I * 4 + 1);
  x[I] = v.x + v.w;
}

KERNEL(unused_bad_read) {
  float v = a[I + 1000];
  x[I] = n > 1000 ? v : 0;
}

__device__ __forceinline__ float left_of(const float* p, int i) {
  return p[i - 1];
}
KERNEL(inside_a_helper) { x[I] = left_of(a, I); }

KERNEL(inside_the_library) {
  float sum = __ldg(a + I * 9);
  atomicAdd(x + I, sum);
}

KERNEL(atomic_past_the_end) { atomicMax(&y[1000 + I], 1); }

KERNEL(missing_barrier) {
  __shared__ float tile[8][8];
  tile[threadIdx.x / 8][threadIdx.x % 8] = a[I];
  x[I] = tile[threadIdx.x % 8][threadIdx.x / 8];
}

KERNEL(barrier_in_a_branch) {
  auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x < 40) block.sync();
  x[I] = 1;
}

KERNEL(early_return) {
  if (I >= n) return;
  __syncthreads();
  x[I] = 1;
}

KERNEL(absent_lane) {
  if (threadIdx.x % 32 < 20) x[I] = __shfl_down_sync(0xffffffff, a[I], 16);
}

KERNEL(past_dynamic_shared) {
  extern __shared__ unsigned short slots[];
  slots[threadIdx.x * 8] = 1;
}

KERNEL(unsigned_countdown) {
  int steps = 0;
  for (unsigned char j = 0; j < n * 3; ++j) ++steps;
  y[I] = steps;
}

KERNEL(failed_assert) { assert(I < n); }

KERNEL(lost_update) { y[0] += b[I]; }
