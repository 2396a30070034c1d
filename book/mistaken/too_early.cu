#include <cstdio>

__global__ void squares(float* x) { x[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
    const int n = 256;
    float *device, *host;
    cudaMalloc(&device, n * sizeof(float));
    cudaMallocHost(&host, n * sizeof(float));

    squares<<<1, n>>>(device);
    cudaMemcpyAsync(host, device, n * sizeof(float), cudaMemcpyDeviceToHost);
    std::printf("the last square is %g\n", host[n - 1]);

    cudaFreeHost(host);
    cudaFree(device);
}
