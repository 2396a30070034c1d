// Calls that fail, each checked. A failure is kept until cudaGetLastError takes it.
#include <cstdio>

__global__ void nothing() {}
__global__ void __launch_bounds__(64) narrow() {}

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

int main() {
    void *huge;
    SHOW(cudaMalloc(&huge, 1ull << 50));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaSetDevice(99));
    SHOW(cudaFree(nullptr));
    SHOW(cudaGetLastError());
    nothing<<<1, 2000>>>();
    SHOW(cudaGetLastError());
    nothing<<<0, 32>>>();
    SHOW(cudaGetLastError());
    nothing<<<dim3(1, 70000), 32>>>();
    SHOW(cudaGetLastError());
    nothing<<<1, dim3(1, 1, 128)>>>();
    SHOW(cudaGetLastError());
    nothing<<<1, 32, 60000>>>();
    SHOW(cudaGetLastError());
    narrow<<<1, 128>>>();
    SHOW(cudaGetLastError());
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    nothing<<<1, 32, 60000>>>();
    SHOW(cudaDeviceSynchronize());
    cudaEvent_t never;
    float time;
    SHOW(cudaEventCreate(&never));
    SHOW(cudaEventElapsedTime(&time, never, never));
    puts(cudaGetErrorString(cudaErrorMemoryAllocation));
}
