// Memory comes in sectors of 32 bytes. Set stride to 1, and then to 8.
__global__ void gather(const float* x, float* y, int stride) {
    y[threadIdx.x] = x[threadIdx.x * stride];
}
