// Kernels as people write them. Each takes 1,024 floats and ints, and runs in 2 blocks of 64 threads with n = 100.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>

namespace cg = cooperative_groups;
#define KERNEL(name) extern "C" __global__ void name(const float* a, const int* b, float* x, int* y, int n)
#define I (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(softmax_rows) {
  __shared__ float partial[2];
  float v = a[I], top = v;
  for (int d = 16; d; d >>= 1) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = top;
  __syncthreads();
  float e = expf(v - fmaxf(partial[0], partial[1])), sum = e;
  for (int d = 16; d; d >>= 1) sum += __shfl_xor_sync(~0u, sum, d);
  x[I] = e / sum;
}

KERNEL(layer_norm) {
  float mean = 0, squares = 0;
  for (int j = 0; j < 8; ++j) {
    float v = a[I * 8 + j], delta = v - mean;
    mean += delta / (j + 1);
    squares += delta * (v - mean);
  }
  for (int j = 0; j < 8; ++j) x[I * 8 + j] = (a[I * 8 + j] - mean) * rsqrtf(squares / 8 + 1e-5f);
}

KERNEL(gelu) {
  for (int i = I; i < 3 * n; i += gridDim.x * blockDim.x) {
    float v = a[i];
    x[i] = 0.5f * v * (1 + tanhf(0.79788456f * (v + 0.044715f * v * v * v))) + erff(v);
  }
}

KERNEL(grey_pixels) {
  uchar4 p = reinterpret_cast<const uchar4*>(b)[I];
  reinterpret_cast<unsigned char*>(y)[I] = (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
}

KERNEL(invert_keeping_alpha) {
  uchar4* pixels = reinterpret_cast<uchar4*>(y);
  uchar4 p = pixels[I];
  p.x = 255 - p.x, p.y = 255 - p.y, p.z = 255 - p.z;
  pixels[I] = p;
}

__device__ float3 operator-(float3 p, float3 q) { return {p.x - q.x, p.y - q.y, p.z - q.z}; }
__device__ float3 pull(const float4& own, const float4& other) {
  float3 r = make_float3(other.x, other.y, other.z) - make_float3(own.x, own.y, own.z);
  float s = other.w * rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 1);
  return {r.x * s, r.y * s, r.z * s};
}

KERNEL(n_body) {
  __shared__ float4 tile[64];
  const float4* bodies = (const float4*)a;
  float4 own = bodies[I];
  float3 total = {0, 0, 0};
  for (int start = 0; start < 128; start += 64) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 8; ++j) total = total - pull(own, tile[j]);
    __syncthreads();
  }
  ((float4*)x)[I] = make_float4(total.x, total.y, total.z, 0);
}

KERNEL(mandelbrot) {
  float re = 0, im = 0, c_re = threadIdx.x / 32.0f - 1.5f, c_im = blockIdx.x * 0.75f;
  int steps = 0;
  while (steps < 12 && __fadd_rn(__fmul_rn(re, re), __fmul_rn(im, im)) < 4) {
    float next = fmaf(re, re, fmaf(-im, im, c_re));
    im = fmaf(2 * re, im, c_im), re = next, ++steps;
  }
  y[I] = steps;
}

KERNEL(binary_search) {
  int low = 0, high = n, wanted = b[I] % 300;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (3 * middle + b[middle] % 3 < wanted) low = middle + 1;
    else high = middle;
  }
  y[I] = low;
}

KERNEL(private_histogram) {
  __shared__ unsigned bins[16];
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = I; i < 1000; i += 128) atomicAdd(&bins[b[i] & 15], 1);
  __syncthreads();
  if (threadIdx.x < 16) atomicAdd(&y[threadIdx.x], bins[threadIdx.x]);
}

__constant__ float blur[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
KERNEL(convolution) {
  int row = I / 16, col = I % 16;
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) sum += blur[dy + 1][dx + 1] * a[min(max(row + dy, 0), 7) * 16 + min(max(col + dx, 0), 15)];
  x[I] = sum / 16;
}

KERNEL(guarded_stencil) {
  int i = I;
  if (i >= n) return;
  float left = i > 0 ? a[i - 1] : 0.0f, right = i < n - 1 ? a[i + 1] : 0.0f;
  x[i] = left - 2 * a[i] + right;
}

KERNEL(two_sided) {
  int i = I;
  if (b[i] & 1) x[i] = a[i] * 2;
  else y[i] = b[i + 1];
  float v = a[i + 200];
  if (b[i] & 1) x[i + 200] = v;
  else y[i + 200] = v;
}

KERNEL(double_buffered_scan) {
  extern __shared__ int buffers[];
  int *from = buffers, *to = buffers + 64, t = threadIdx.x;
  from[t] = b[I] % 10;
  __syncthreads();
  for (int d = 1; d < 64; d *= 2) {
    to[t] = t >= d ? from[t] + from[t - d] : from[t];
    __syncthreads();
    int* spare = from;
    from = to, to = spare;
  }
  y[I] = from[t];
}

template <unsigned Size> __device__ void finish(volatile float* s, unsigned t) {
  for (unsigned d = Size / 2; d; d /= 2) {
    float v = s[t] + s[t + d];
    __syncwarp();
    s[t] = v;
    __syncwarp();
  }
}
KERNEL(unrolled_last_warp) {
  __shared__ float s[64];
  s[threadIdx.x] = a[I];
  __syncthreads();
  if (threadIdx.x < 32) finish<64>(s, threadIdx.x);
  if (threadIdx.x == 0) x[blockIdx.x] = s[0];
}

KERNEL(register_tile) {
  __shared__ __align__(16) float left[4][32], right[4][32];
  int t = threadIdx.x;
  for (int i = t; i < 128; i += 64) left[i / 32][i % 32] = a[i], right[i / 32][i % 32] = a[128 + i];
  __syncthreads();
  float sums[4][4] = {};
  for (int k = 0; k < 4; ++k) {
    float column[4], row[4];
    *(float4*)column = *(float4*)&left[k][t / 8 * 4];
    *(float4*)row = *(float4*)&right[k][t % 8 * 4];
    for (int r = 0; r < 4; ++r)
      for (int c = 0; c < 4; ++c) sums[r][c] += column[r] * row[c];
  }
  if (blockIdx.x == 0)
    for (int r = 0; r < 4; ++r) *(float4*)&x[(t / 8 * 4 + r) * 32 + t % 8 * 4] = *(float4*)sums[r];
}

KERNEL(sparse_rows) {
  int start = I * 5, end = start + b[I] % 4;
  float sum = 0;
#pragma unroll 1
  for (int j = start; j < end; ++j) sum += __ldg(a + j) * a[b[j] % 1024];
  x[I] = sum;
}

KERNEL(float_maximum_by_swapping) {
  int *cell = y + blockIdx.x, old = atomicAdd(cell, 0), assumed;
  do {
    assumed = old;
    old = atomicCAS(cell, assumed, __float_as_int(fmaxf(fabsf(a[I]), __int_as_float(assumed))));
  } while (old != assumed);
}

KERNEL(compaction) {
  bool keep = a[I] > 0;
  unsigned kept = __ballot_sync(0xffffffff, keep), lane = threadIdx.x & 31;
  if (keep) x[I / 32 * 32 + __popc(kept & ((1u << lane) - 1))] = a[I];
}

KERNEL(halves) {
  half2 pair = __floats2half2_rn(a[2 * I], a[2 * I + 1]);
  pair = __hfma2(pair, __float2half2_rn(0.5f), __shfl_down_sync(~0u, pair, 1));
  half h = pair.x;
  h += (half)1;
  if (h > __float2half(0.f)) h = -h;
  reinterpret_cast<half2*>(y)[I] = __halves2half2(h, hsqrt(__habs(pair.y)));
  x[I] = (float)h + __half22float2(pair).y;
}

KERNEL(eight_halves_at_once) {
  __align__(16) half packed[8];
  for (int j = 0; j < 8; ++j) packed[j] = __float2half(a[j * 128 + I]);
  reinterpret_cast<uint4*>(y)[I] = *reinterpret_cast<uint4*>(packed);
}

struct Best { float value; int index; };
__device__ float total_of(cg::thread_group group, float* spare, float v) {
  for (int rank = group.thread_rank(), d = group.size() / 2; d > 0; d /= 2) {
    spare[rank] = v;
    group.sync();
    if (rank < d) v += spare[rank + d];
    group.sync();
  }
  return v;
}
KERNEL(groups) {
  __shared__ float spare[64];
  auto block = cg::this_thread_block();
  cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  int i = cg::this_grid().thread_rank();
  Best best = cg::reduce(tile, Best{a[i], i}, [](Best p, Best q) { return p.value > q.value ? p : q; });
  y[i] = best.index + 1000 * cg::inclusive_scan(tile, b[i] % 7);
  x[i] = total_of(block, spare, a[i]);
  cg::sync(block);
  if (i % 3 == 0) {
    auto active = cg::coalesced_threads();
    y[128 + i] = active.shfl(i, 1) + active.size() + active.ballot(i % 2);
  }
}

KERNEL(pipelined_copy) {
  __shared__ __align__(16) float stage[256];
  __pipeline_memcpy_async(&stage[4 * threadIdx.x], &a[4 * I], 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  x[I] = stage[255 - threadIdx.x];
}

__device__ __forceinline__ void scale(const float* __restrict__ from, float* __restrict__ to, int i) {
  for (int j = 0; j < 3; ++j) to[i] += from[j] * from[i];
}
KERNEL(restricted) { scale(a, x, I); }
