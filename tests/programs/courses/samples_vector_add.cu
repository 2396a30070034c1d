// In the style of NVIDIA's samples: every status is kept in a variable and tested.
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>

__global__ void addArrays(const float *left, const float *right, float *sum, int count) {
    int index = blockDim.x * blockIdx.x + threadIdx.x;
    if (index < count) sum[index] = left[index] + right[index];
}

static void require(cudaError_t err, const char *step) {
    if (err == cudaSuccess) return;
    fprintf(stderr, "%s: %s\n", step, cudaGetErrorString(err));
    exit(EXIT_FAILURE);
}

int main(void) {
    int count = 5000, devices = 0;
    size_t size = count * sizeof(float);
    require(cudaGetDeviceCount(&devices), "count");
    require(cudaSetDevice(0), "choose");
    cudaDeviceProp prop;
    require(cudaGetDeviceProperties(&prop, 0), "describe");
    printf("warp %d, block %d, shared %zu\n", prop.warpSize, prop.maxThreadsPerBlock, prop.sharedMemPerBlock);
    float *h[3], *d[3];
    for (int k = 0; k < 3; ++k) {
        h[k] = (float *)malloc(size);
        require(cudaMalloc((void **)&d[k], size), "allocate");
    }
    for (int i = 0; i < count; ++i) h[0][i] = (i % 97) / 97.0f, h[1][i] = (i % 31) / 31.0f;
    for (int k = 0; k < 2; ++k) require(cudaMemcpy(d[k], h[k], size, cudaMemcpyHostToDevice), "copy in");
    addArrays<<<(count + 255) / 256, 256>>>(d[0], d[1], d[2], count);
    require(cudaGetLastError(), "launch");
    require(cudaMemcpy(h[2], d[2], size, cudaMemcpyDeviceToHost), "copy out");
    int wrong = 0;
    for (int i = 0; i < count; ++i) wrong += fabs(h[0][i] + h[1][i] - h[2][i]) > 1e-6;
    printf("%d wrong, last %.7f\n", wrong, h[2][count - 1]);
    for (int k = 0; k < 3; ++k) free(h[k]);
    require(cudaDeviceReset(), "reset");
}
