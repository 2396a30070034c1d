// A warp takes both paths, one after the other. Try i / 32 % 2 instead.
__global__ void two_paths(const float* x, float* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 2 == 0) {
        y[i] = sqrtf(x[i]);
    } else {
        y[i] = x[i] * x[i];
    }
}
