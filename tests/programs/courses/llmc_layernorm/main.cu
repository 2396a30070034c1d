// In the style of llm.c: a kernel chosen by an argument, held against the CPU, with helpers in a header.
#include "common.h"

__global__ void layernorm_by_thread(float* out, const float* inp, int N, int C) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= N) return;
    float mean = 0, variance = 0;
    for (int c = 0; c < C; c++) mean += inp[row * C + c] / C;
    for (int c = 0; c < C; c++) variance += (inp[row * C + c] - mean) * (inp[row * C + c] - mean) / C;
    for (int c = 0; c < C; c++) out[row * C + c] = (inp[row * C + c] - mean) / sqrtf(variance + 1e-5f);
}

__global__ void layernorm_by_warp(float* __restrict__ out, const float* __restrict__ inp, int N, int C) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= N) return;
    float sum = 0, squares = 0;
    for (int c = lane; c < C; c += 32) sum += inp[row * C + c];
    float mean = warp_sum(sum) / C;
    for (int c = lane; c < C; c += 32) squares += (inp[row * C + c] - mean) * (inp[row * C + c] - mean);
    float scale = rsqrtf(warp_sum(squares) / C + 1e-5f);
    for (int c = lane; c < C; c += 32) __stcs(out + row * C + c, scale * (__ldcs(inp + row * C + c) - mean));
}

int main(int argc, char** argv) {
    int N = 24, C = 96, kernel_num = argc > 1 ? atoi(argv[1]) : 1;
    float *inp = random_floats(N * C), *out = (float*)malloc(N * C * sizeof(float)), *d_inp, *d_out;
    cudaCheck(cudaMalloc(&d_inp, N * C * sizeof(float)));
    cudaCheck(cudaMalloc(&d_out, N * C * sizeof(float)));
    cudaCheck(cudaMemcpy(d_inp, inp, N * C * sizeof(float), cudaMemcpyHostToDevice));
    printf("kernel %d\n", kernel_num);
    for (int block_size : {32, 128, 1024}) {
        if (kernel_num == 1) layernorm_by_thread<<<ceil_div(N, block_size), block_size>>>(d_out, d_inp, N, C);
        else layernorm_by_warp<<<ceil_div(N * 32, block_size), block_size>>>(d_out, d_inp, N, C);
        cudaCheck(cudaGetLastError());
        cudaCheck(cudaMemcpy(out, d_out, N * C * sizeof(float), cudaMemcpyDeviceToHost));
        printf("block %4d: %.4f %.4f\n", block_size, out[0], out[N * C - 1]);
    }
    free(inp), free(out);
    cudaCheck(cudaFree(d_inp));
    cudaCheck(cudaFree(d_out));
}
