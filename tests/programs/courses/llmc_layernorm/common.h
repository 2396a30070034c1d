#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>

template <class T> __host__ __device__ T ceil_div(T a, T b) { return (a + b - 1) / b; }

__device__ float warp_sum(float value) {
    for (int distance = 16; distance; distance /= 2) value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
    return value;
}

void cuda_check(cudaError_t error, const char* file, int line) {
    if (error == cudaSuccess) return;
    printf("%s:%d: %s\n", file, line, cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}
#define cudaCheck(call) (cuda_check(call, __FILE__, __LINE__))

float* random_floats(size_t n) {
    float* values = (float*)malloc(n * sizeof(float));
    unsigned state = 1;
    for (size_t i = 0; i < n; i++) values[i] = (state = state * 1664525 + 1013904223) / 2147483648.0f - 1;
    return values;
}
