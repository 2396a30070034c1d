// In the style of llm.c: an online softmax on cooperative groups.
#include <cooperative_groups.h>
#include <float.h>
#include <stdio.h>
namespace cg = cooperative_groups;

__global__ void softmax_online(float* out, const float* inp, int N, int C) {
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
    int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    if (row >= N) return;
    float peak = -FLT_MAX, sum = 0;
    for (int c = warp.thread_rank(); c < C; c += warp.size()) {
        float higher = fmaxf(peak, inp[row * C + c]);
        sum = sum * expf(peak - higher) + expf(inp[row * C + c] - higher);
        peak = higher;
    }
    for (int step = 16; step; step /= 2) {
        float other = warp.shfl_xor(peak, step), higher = fmaxf(peak, other);
        sum = sum * expf(peak - higher) + warp.shfl_xor(sum, step) * expf(other - higher);
        peak = higher;
    }
    for (int c = warp.thread_rank(); c < C; c += warp.size()) out[row * C + c] = expf(inp[row * C + c] - peak) / sum;
}

int main() {
    const int N = 6, C = 100;
    static float values[N * C];
    for (int i = 0; i < N * C; i++) values[i] = (i * 37 % 101) * 0.1f + 500;
    float* d;
    cudaMalloc(&d, 2 * sizeof values);
    cudaMemcpy(d, values, sizeof values, cudaMemcpyHostToDevice);
    softmax_online<<<2, 128>>>(d + N * C, d, N, C);
    cudaMemcpy(values, d + N * C, sizeof values, cudaMemcpyDeviceToHost);
    for (int row = 0; row < N; row++) printf("%.5f %.5f\n", values[row * C + 8], values[row * C + 30]);
    cudaFree(d);
}
