// In the style of GPU MODE's lectures: kernels compared through a table of pointers, on two host threads.
#include <cstdio>
#include <memory>
#include <thread>
#include <vector>

constexpr int SIDE = 64, TILE = 32;

static __global__ void plain(const int* in, int* out) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += 8) out[x * SIDE + y + j] = in[(y + j) * SIDE + x];
}

static __global__ void tiled(const int* in, int* out) {
    __shared__ int tile[TILE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y;
    for (int j = 0; j < TILE; j += 8) tile[y + j][x] = in[(blockIdx.y * TILE + y + j) * SIDE + blockIdx.x * TILE + x];
    __syncthreads();
    for (int j = 0; j < TILE; j += 8) out[(blockIdx.x * TILE + y + j) * SIDE + blockIdx.y * TILE + x] = tile[x][y + j];
}

long checksum(void (*kernel)(const int*, int*)) {
    std::vector<int> host(SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; ++i) host[i] = i;
    int* raw;
    cudaMalloc(&raw, 2 * host.size() * sizeof(int));
    std::unique_ptr<int, decltype(&cudaFree)> device(raw, cudaFree);
    cudaMemcpyAsync(raw, host.data(), host.size() * sizeof(int), cudaMemcpyDefault, cudaStreamPerThread);
    kernel<<<dim3(2, 2), dim3(TILE, 8), 0, cudaStreamPerThread>>>(raw, raw + host.size());
    cudaMemcpyAsync(host.data(), raw + host.size(), host.size() * sizeof(int), cudaMemcpyDefault, cudaStreamPerThread);
    cudaStreamSynchronize(cudaStreamPerThread);
    long sum = 0;
    for (int i = 0; i < SIDE * SIDE; ++i) sum += (long)host[i] * (i % 11);
    return sum;
}

int main() {
    long sums[2];
    std::thread other([&] { sums[1] = checksum(tiled); });
    sums[0] = checksum(plain);
    other.join();
    printf("%ld %ld\n", sums[0], sums[1]);
}
