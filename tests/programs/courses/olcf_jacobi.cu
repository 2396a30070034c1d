// In the style of the OLCF homework: many like launches, with the buffers swapped and a variable on the device.
#include <cstdio>
#include <utility>

__device__ unsigned largest_change;
__constant__ float weights[3];

__global__ void relax(const float *old, float *next, int n) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < 1 || i >= n - 1) return;
    next[i] = fmaf(weights[0], old[i - 1], fmaf(weights[1], old[i], weights[2] * old[i + 1]));
    atomicMax(&largest_change, __float_as_uint(fabsf(next[i] - old[i])));
}

int main() {
    const int n = 64;
    float rod[n] = {100}, stencil[] = {0.3f, 0.4f, 0.3f}, *old, *next, change = 100;
    cudaMalloc(&old, sizeof rod), cudaMalloc(&next, sizeof rod);
    cudaMemcpy(old, rod, sizeof rod, cudaMemcpyHostToDevice);
    cudaMemcpy(next, old, sizeof rod, cudaMemcpyDeviceToDevice);
    cudaMemcpyToSymbol(weights, stencil, sizeof stencil);
    void *counter;
    cudaGetSymbolAddress(&counter, largest_change);
    int steps = 0;
    for (; change > 0.6f && steps < 1000; ++steps) {
        cudaMemset(counter, 0, sizeof(unsigned));
        relax<<<2, 32>>>(old, next, n);
        cudaMemcpyFromSymbol(&change, largest_change, sizeof change);
        std::swap(old, next);
    }
    cudaMemcpy(rod, old, sizeof rod, cudaMemcpyDeviceToHost);
    printf("%d steps, change %.8f, rod[5] %.8f\n", steps, change, rod[5]);
    cudaFree(old), cudaFree(next);
}
