// In the style of the OLCF homework: the kernel gets a pointer past the halo, and reads before it.
#include <algorithm>
#include <stdio.h>
using namespace std;

#define N 512
#define RADIUS 3
#define BLOCK 16
#define checkErrors(what)                                            \
    do {                                                             \
        cudaError_t status = cudaGetLastError();                     \
        if (status != cudaSuccess) {                                 \
            printf("%s: %s\n", what, cudaGetErrorString(status));    \
            exit(1);                                                 \
        }                                                            \
    } while (0)

__global__ void smooth(int *in, int *out) {
    __shared__ int window[BLOCK + 2 * RADIUS];
    int global = threadIdx.x + blockIdx.x * blockDim.x, local = threadIdx.x + RADIUS;
    window[local] = in[global];
    if (threadIdx.x < RADIUS) {
        window[local - RADIUS] = in[global - RADIUS];
        window[local + BLOCK] = in[global + BLOCK];
    }
    __syncthreads();
    int total = 0;
    for (int offset = -RADIUS; offset <= RADIUS; offset++) total += window[local + offset];
    out[global] = total;
}

int main() {
    int size = (N + 2 * RADIUS) * sizeof(int), *in = new int[N + 2 * RADIUS], *out = new int[N + 2 * RADIUS];
    int *d_in, *d_out;
    for (int i = 0; i < N + 2 * RADIUS; i++) in[i] = i * i % 17;
    fill_n(out, N + 2 * RADIUS, -1);
    cudaMalloc((void **)&d_in, size), cudaMalloc((void **)&d_out, size);
    cudaMemcpy(d_in, in, size, cudaMemcpyHostToDevice), cudaMemcpy(d_out, out, size, cudaMemcpyHostToDevice);
    checkErrors("copy in");
    smooth<<<N / BLOCK, BLOCK>>>(d_in + RADIUS, d_out + RADIUS);
    checkErrors("launch");
    cudaMemcpy(out, d_out, size, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", out[0], out[RADIUS], out[N + RADIUS - 1], *max_element(out, out + N));
    cudaFree(d_in), cudaFree(d_out);
}
