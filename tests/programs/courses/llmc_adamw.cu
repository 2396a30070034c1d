// In the style of llm.c: parameters in bfloat16, loaded 128 bits at a time, all carved from one allocation.
#include <cuda_bf16.h>
#include <stdio.h>
typedef __nv_bfloat16 floatX;

struct alignas(16) Pack {
    floatX items[8];
};
struct Settings {
    float rate, momentum, decay;
};

namespace {
__global__ void step(floatX* params, const floatX* grads, float* moments, Settings settings, long n) {
    long first = (blockIdx.x * blockDim.x + threadIdx.x) * 8L;
    if (first >= n) return;
    Pack p = *reinterpret_cast<Pack*>(params + first), g = *reinterpret_cast<const Pack*>(grads + first);
    for (int k = 0; k < 8; ++k) {
        float m = moments[first + k] = fmaf(settings.momentum, moments[first + k], (float)g.items[k]);
        p.items[k] = (floatX)fmaf(-settings.rate, fmaf(settings.decay, (float)p.items[k], m), (float)p.items[k]);
    }
    *reinterpret_cast<Pack*>(params + first) = p;
}
}  // namespace

int main() {
    const long n = 800;
    static floatX host[2 * n];
    for (long i = 0; i < 2 * n; i++) host[i] = (floatX)((i % 41) * 0.05f - 1);
    char* memory;
    cudaMalloc(&memory, sizeof host + n * sizeof(float));
    floatX* params = (floatX*)memory;
    float* moments = (float*)(memory + sizeof host);
    cudaMemcpy(params, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemsetAsync(moments, 0, n * sizeof(float));
    for (int t = 0; t < 4; t++) step<<<2, 64>>>(params, params + n, moments, {0.1f, 0.9f, 0.01f}, n);
    cudaMemcpy(host, params, n * sizeof(floatX), cudaMemcpyDeviceToHost);
    printf("%g %g %g\n", (float)host[0], (float)host[333], (float)host[n - 1]);
    cudaFree(memory);
}
