// In the style of NVIDIA's samples: a tiled product, a stream, pinned memory and events.
#include <cstdio>

template <int TILE> __global__ void product(float *c, const float *a, const float *b, int inner, int columns) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < inner; start += TILE) {
        left[y][x] = a[row * inner + start + x];
        right[y][x] = b[(start + y) * columns + column];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; ++k) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * columns + column] = sum;
}

int main() {
    const int rows = 32, inner = 48, columns = 64;
    float *a, *b, *c, *da, *db, *dc, milliseconds;
    cudaMallocHost(&a, rows * inner * 4), cudaMallocHost(&b, inner * columns * 4), cudaMallocHost(&c, rows * columns * 4);
    cudaMalloc(&da, rows * inner * 4), cudaMalloc(&db, inner * columns * 4), cudaMalloc(&dc, rows * columns * 4);
    for (int i = 0; i < rows * inner; ++i) a[i] = 0.1f * (i % 13);
    for (int i = 0; i < inner * columns; ++i) b[i] = 0.3f * (i % 7) - 1;
    cudaStream_t stream;
    cudaEvent_t start, stop;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaMemcpyAsync(da, a, rows * inner * 4, cudaMemcpyHostToDevice, stream);
    cudaMemcpyAsync(db, b, inner * columns * 4, cudaMemcpyHostToDevice, stream);
    cudaEventRecord(start, stream);
    for (int repeat = 0; repeat < 3; ++repeat)
        product<16><<<dim3(columns / 16, rows / 16), dim3(16, 16), 0, stream>>>(dc, da, db, inner, columns);
    cudaEventRecord(stop, stream);
    cudaEventSynchronize(stop);
    printf("timed: %s\n", cudaGetErrorName(cudaEventElapsedTime(&milliseconds, start, stop)));
    cudaMemcpyAsync(c, dc, rows * columns * 4, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    printf("%.9g %.9g %.9g\n", c[0], c[777], c[rows * columns - 1]);
    cudaFreeHost(a), cudaFreeHost(b), cudaFreeHost(c), cudaFree(da), cudaFree(db), cudaFree(dc);
}
