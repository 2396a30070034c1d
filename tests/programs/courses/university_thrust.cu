// In the style of a university assignment: Thrust's vectors, reductions and scans around a kernel of one's own.
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/transform_reduce.h>

#include <iostream>

struct Square {
    __host__ __device__ long long operator()(int x) const { return 1LL * x * x; }
};

__global__ void wrap(int* values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = values[i] * 7 % 100;
}

int main() {
    const int n = 20000;
    thrust::device_vector<int> values(n), sums(n);
    thrust::sequence(values.begin(), values.end());
    wrap<<<(n + 255) / 256, 256>>>(thrust::raw_pointer_cast(values.data()), n);
    values[3] = 1000;
    std::cout << "sum " << thrust::reduce(values.begin(), values.end()) << '\n';
    std::cout << "squares " << thrust::transform_reduce(values.begin(), values.end(), Square(), 0LL, thrust::plus<long long>()) << '\n';
    std::cout << "largest at " << thrust::max_element(values.begin(), values.end()) - values.begin() << '\n';
    thrust::inclusive_scan(values.begin(), values.end(), sums.begin());
    thrust::exclusive_scan(values.begin(), values.end(), values.begin());
    thrust::host_vector<int> host = sums;
    std::cout << host[10] << ' ' << host[n - 1] << ' ' << values[n - 1] << std::endl;
}
