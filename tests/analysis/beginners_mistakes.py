"""Mistakes that people really make with RawKernel, each beside its repair.

`@[wrong|right]@` in a source marks what differs. `wrong` and `right` override the launch.
`kinds`: the mistake must get a finding of one of these kinds. `says`: words its message must hold.
The finding is an error, unless `may_warn` is set.
`// here` marks the lines that the finding may name. The repaired twin must get no finding.
"""

# ruff: noqa: C408, E501
import numpy as np


def floats(*shape):
    return np.random.default_rng(1).standard_normal(shape).astype(np.float32)


SCALE = """extern "C" __global__ void k(float* data, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] *= factor;
}"""
GOOD = dict(grid=(2,), block=(32,), args=(floats(60), np.float32(2), 60))
TWO = np.float32(2)

# fmt: off
CASES = {
    "python_float": dict(source=SCALE, **GOOD, wrong=dict(args=(floats(60), 2.0, 60)), kinds=["argument"], says=["factor", "float32"]),
    "float64_array": dict(source=SCALE, **GOOD, wrong=dict(args=(np.ones(60), TWO, 60)), kinds=["argument"], says=["data", "float64"]),
    "transposed_view": dict(source="""extern "C" __global__ void k(const float* a, float* out) {
  out[threadIdx.x] = a[threadIdx.x];
}""", grid=(1,), block=(60,), args=(floats(10, 6), floats(10, 6)), wrong=dict(args=(floats(6, 10).T, floats(10, 6))), kinds=["argument"], says=["ascontiguousarray"], may_warn=True),
    "missing_argument": dict(source=SCALE, **GOOD, wrong=dict(args=(floats(60), TWO)), kinds=["argument"], says=["3", "2"]),
    "grid_and_block_swapped": dict(source=SCALE, **GOOD, wrong=dict(grid=(256,), block=(3907,)), kinds=["launch"], says=["1024"]),
    "no_extern_c": dict(source=SCALE.replace('extern "C" ', '@[|extern "C" ]@'), **GOOD, kinds=["compile"], says=['extern "C"']),
    "host_header": dict(source="@[#include <stdio.h>|]@ // here\n" + SCALE, **GOOD, kinds=["compile"], says=["stdio.h"]),
    "pasted_no_break_space": dict(source=SCALE.replace("*= factor;", "*=@[\u00a0| ]@factor; // here"), **GOOD, kinds=["compile"], says=["space"]),
    "no_guard": dict(source=SCALE.replace("if (i < n) data[i] *= factor;", "@[|if (i < n) ]@data[i] *= factor; // here"), **GOOD, kinds=["out-of-bounds"], says=["data"]),
    "block_index_forgotten": dict(source="""extern "C" __global__ void k(const float* a, float* out) {
  int i = @[|blockIdx.x * blockDim.x + ]@threadIdx.x;
  out[i] = a[i] + 1; // here
}""", grid=(2,), block=(4,), args=(floats(8), floats(8)), kinds=["race"], says=["out"], may_warn=True),
    "left_neighbour": dict(source="""extern "C" __global__ void k(const float* a, float* out) {
  int i = threadIdx.x;
  out[i] = a[i] - @[a[i - 1]|(i ? a[i - 1] : 0)]@; // here
}""", grid=(1,), block=(32,), args=(floats(32), floats(32)), kinds=["out-of-bounds"], says=["-1"]),
    "second_barrier_missing": dict(source="""extern "C" __global__ void k(const float* a, float* out, int tiles) {
  __shared__ float tile[64];
  float sum = 0;
  for (int t = 0; t < tiles; ++t) {
    tile[threadIdx.x] = a[t * 64 + threadIdx.x]; // here
    __syncthreads();
    sum += tile[63 - threadIdx.x]; // here
    @[|__syncthreads();]@
  }
  out[threadIdx.x] = sum;
}""", grid=(1,), block=(64,), args=(floats(192), floats(64), 3), kinds=["race"], says=["tile"]),
    "scan_in_place": dict(source="""extern "C" __global__ void k(float* a) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = a[t];
  __syncthreads();
  for (int d = 1; d < blockDim.x; d *= 2) {
    float left = t >= d ? s[t - d] : 0; // here
    @[|__syncthreads();]@
    s[t] += left; // here
    __syncthreads();
  }
  a[t] = s[t];
}""", grid=(1,), block=(64,), args=(floats(64),), kinds=["race"]),
    "last_warp_in_lockstep": dict(source="""extern "C" __global__ void k(float* a) {
  __shared__ volatile float s[64];
  int t = threadIdx.x;
  s[t] = a[t] + a[t + 32];
  __syncwarp();
  for (int d = 16; d; d /= 2) {
    if (t < d) s[t] += s[t + d]; // here
    @[|__syncwarp();]@
  }
  if (t == 0) a[0] = s[0];
}""", grid=(1,), block=(32,), args=(floats(64),), kinds=["race"]),
    "shared_assumed_zero": dict(source="""extern "C" __global__ void k(const float* a, float* out, int n) {
  __shared__ float s[64];
  int t = threadIdx.x;
  if (t < n) s[t] = a[t]; @[|else s[t] = 0;]@
  __syncthreads();
  if (t < 32) out[t] = s[t] + s[t + 32]; // here
}""", grid=(1,), block=(64,), args=(floats(50), floats(32), 50), kinds=["uninitialized"]),
    "dynamic_shared_not_given": dict(source="""extern "C" __global__ void k(float* a) {
  extern __shared__ float s[];
  s[threadIdx.x] = a[threadIdx.x]; // here
  __syncthreads();
  a[threadIdx.x] = s[31 - threadIdx.x];
}""", grid=(1,), block=(32,), args=(floats(32),), shared_mem=128, wrong=dict(shared_mem=0), kinds=["launch", "out-of-bounds"], says=["shared_mem"]),
    "barrier_inside_guard": dict(source="""extern "C" __global__ void k(float* a, int n) {
  __shared__ float s[64];
  int t = threadIdx.x;
  if (t < n) {
    s[t] = a[t];
    @[__syncthreads();|]@ // here
  }
  __syncthreads(); // here
  if (t < n) a[t] = s[n - 1 - t];
}""", grid=(1,), block=(64,), args=(floats(40), 40), kinds=["barrier"]),
    "shuffle_from_absent_lane": dict(source="""extern "C" __global__ void k(float* a) {
  float v = a[threadIdx.x];
  for (int d = @[16|8]@; d; d /= 2) v += __shfl_xor_sync(@[0xffffffff|0xffff]@, v, d); // here
  a[threadIdx.x] = v;
}""", grid=(1,), block=(16,), args=(floats(16),), kinds=["shuffle"]),
    "histogram_without_atomics": dict(source="""extern "C" __global__ void k(const int* a, int* bins) {
  int bin = a[blockIdx.x * blockDim.x + threadIdx.x];
  @[bins[bin] += 1|atomicAdd(&bins[bin], 1)]@; // here
}""", grid=(2,), block=(32,), args=(np.arange(64, dtype=np.int32) % 5, np.zeros(5, np.int32)), kinds=["race"], says=["bins"]),
    "stride_of_zero": dict(source="""extern "C" __global__ void k(float* a, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x * @[blockIdx.x|gridDim.x]@) // here
    a[i] += 1; // here
}""", grid=(1,), block=(32,), args=(floats(100), 100), kinds=["endless-loop"]),
}
# fmt: on
