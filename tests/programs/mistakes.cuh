__global__ void shift(float* x) {
    __shared__ float rows[2][32];
    rows[threadIdx.x / 32][threadIdx.x % 32] = x[threadIdx.x + 1];  // in_a_header
    __syncthreads();
    x[threadIdx.x] = rows[threadIdx.x / 32][threadIdx.x % 32];
}

__global__ void total(float* sum) { atomicAdd(sum, 1.0f); }

inline void fetch(const float* device, size_t bytes) {
    float few[4];
    cudaMemcpy(few, device, bytes, cudaMemcpyDeviceToHost);  // short_local_array
}
