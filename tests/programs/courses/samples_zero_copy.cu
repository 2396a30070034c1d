// In the style of NVIDIA's samples: mapped memory, both allocated and registered.
#include <cstdio>
#include <cstdlib>

__global__ void blend(const float *a, float *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) b[i] = 0.5f * a[i] + b[i];
}

int main() {
    const int n = 2048;
    cudaSetDeviceFlags(cudaDeviceMapHost);
    float *a, *b = (float *)aligned_alloc(4096, n * sizeof(float)), *mapped_a, *mapped_b;
    cudaHostAlloc(&a, n * sizeof(float), cudaHostAllocMapped);
    cudaHostRegister(b, n * sizeof(float), cudaHostRegisterMapped);
    for (int i = 0; i < n; ++i) a[i] = i, b[i] = 1;
    cudaHostGetDevicePointer(&mapped_a, a, 0);
    cudaHostGetDevicePointer(&mapped_b, b, 0);
    for (int round = 0; round < 2; ++round) {
        blend<<<n / 256, 256>>>(mapped_a, mapped_b, n);
        cudaDeviceSynchronize();
        printf("%g %g\n", b[1], b[n - 1]);
        b[1] = -7;
    }
    cudaPointerAttributes kinds[2];
    cudaPointerGetAttributes(&kinds[0], a), cudaPointerGetAttributes(&kinds[1], &n);
    printf("kinds %d %d\n", kinds[0].type, kinds[1].type);
    cudaHostUnregister(b), cudaFreeHost(a);
    free(b);
}
