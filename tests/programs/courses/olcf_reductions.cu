// In the style of the OLCF homework: one sum, three ways.
#include <stdio.h>

const size_t N = 20000;
const int BLOCK = 256;

__global__ void by_atomics(const float *data, float *out) {
    size_t i = threadIdx.x + blockDim.x * blockIdx.x;
    if (i < N) atomicAdd(out, data[i]);
}

__global__ void by_tree(const float *data, float *out, size_t n) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    partial[t] = 0;
    for (size_t i = t + blockDim.x * blockIdx.x; i < n; i += gridDim.x * blockDim.x) partial[t] += data[i];
    for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
        __syncthreads();
        if (t < half) partial[t] += partial[t + half];
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}

__global__ void by_shuffles(const float *data, float *out) {
    float mine = 0;
    for (size_t i = threadIdx.x + blockDim.x * blockIdx.x; i < N; i += gridDim.x * blockDim.x) mine += data[i];
    for (int step = warpSize / 2; step > 0; step >>= 1) mine += __shfl_down_sync(0xFFFFFFFFU, mine, step);
    if (threadIdx.x % warpSize == 0) atomicAdd(out, mine);
}

void show(const char *way, float *d_sum) {
    float sum;
    cudaMemcpy(&sum, d_sum, sizeof(float), cudaMemcpyDeviceToHost);
    printf("%s: %.1f\n", way, sum);
    cudaMemset(d_sum, 0, sizeof(float));
}

int main() {
    float *data = new float[N], *d_data, *d_sum, *d_partial;
    for (size_t i = 0; i < N; i++) data[i] = i % 5;
    cudaMalloc(&d_data, N * sizeof(float)), cudaMalloc(&d_sum, sizeof(float)), cudaMalloc(&d_partial, 8 * sizeof(float));
    cudaMemcpy(d_data, data, N * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemset(d_sum, 0, sizeof(float));
    by_atomics<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(d_data, d_sum);
    show("atomics", d_sum);
    by_tree<<<8, BLOCK>>>(d_data, d_partial, N);
    by_tree<<<1, BLOCK>>>(d_partial, d_sum, 8);
    show("tree", d_sum);
    by_shuffles<<<8, BLOCK>>>(d_data, d_sum);
    show("shuffles", d_sum);
    cudaFree(d_data), cudaFree(d_sum), cudaFree(d_partial);
}
