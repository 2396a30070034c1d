// In the style of GPU MODE's lectures: a prefix sum in three launches, and a kernel that takes a lambda.
#include <iomanip>
#include <iostream>
#include <numeric>
#include <vector>

constexpr int SECTION = 128;

template <typename F> __global__ void for_each(int n, F body) {
    if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) body(i);
}

__global__ void scan_sections(long long* data, long long* totals, int n) {
    __shared__ long long section[SECTION];
    int t = threadIdx.x, i = blockIdx.x * SECTION + t;
    section[t] = i < n ? data[i] : 0;
    for (int reach = 1; reach < SECTION; reach *= 2) {
        __syncthreads();
        long long before = t >= reach ? section[t - reach] : 0;
        __syncthreads();
        section[t] += before;
    }
    if (i < n) data[i] = section[t];
    if (totals && t == SECTION - 1) totals[blockIdx.x] = section[t];
}

int main() {
    const int n = 3000, sections = (n + SECTION - 1) / SECTION;
    long long *data, *totals;
    cudaMalloc(&data, n * sizeof *data), cudaMalloc(&totals, sections * sizeof *totals);
    for_each<<<sections, SECTION>>>(n, [=] __device__(int i) { data[i] = 1LL * i * i * i; });
    scan_sections<<<sections, SECTION>>>(data, totals, n);
    scan_sections<<<1, SECTION>>>(totals, nullptr, sections);
    for_each<<<sections, SECTION>>>(n, [=] __device__(int i) { data[i] += i < SECTION ? 0 : totals[i / SECTION - 1]; });
    std::vector<long long> sums(n);
    cudaMemcpy(sums.data(), data, n * sizeof *data, cudaMemcpyDeviceToHost);
    for (int i : {10, 128, n - 1}) std::cout << std::setw(5) << i << std::setw(16) << sums[i] << '\n';
    cudaFree(data), cudaFree(totals);
}
