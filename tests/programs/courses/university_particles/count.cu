#include "particles.h"

static __constant__ float setting = 0;
static __device__ int found;

static __global__ void kernel(Particle* particles, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int here = __syncthreads_count(i < n && particles[i].speed > setting);
    if (threadIdx.x == 0) atomicAdd(&found, here);
}

int count_moving_right(const std::vector<Particle>& particles) {
    Particle* device;
    int count;
    cudaMalloc(&device, particles.size() * sizeof(Particle));
    cudaMemcpy(device, particles.data(), particles.size() * sizeof(Particle), cudaMemcpyHostToDevice);
    kernel<<<(particles.size() + 63) / 64, 64>>>(device, particles.size());
    cudaMemcpyFromSymbol(&count, found, sizeof count);
    cudaFree(device);
    return count;
}
