#include "particles.h"

static __constant__ float setting = 0.5f;

static __global__ void kernel(Particle* particles, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) particles[i].position += setting * particles[i].speed;
}

void advance(std::vector<Particle>& particles, int steps) {
    Particle* device;
    size_t bytes = particles.size() * sizeof(Particle);
    cudaMalloc(&device, bytes);
    cudaMemcpy(device, particles.data(), bytes, cudaMemcpyHostToDevice);
    while (steps--) kernel<<<(particles.size() + 63) / 64, 64>>>(device, particles.size());
    cudaMemcpy(particles.data(), device, bytes, cudaMemcpyDeviceToHost);
    cudaFree(device);
}
