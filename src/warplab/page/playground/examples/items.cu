// Each thread holds four neighbours. Try k * blockDim.x + threadIdx.x.
__global__ void double_items(const float* x, float* y) {
    for (int k = 0; k < 4; k++) {
        int i = threadIdx.x * 4 + k;
        y[i] = 2.0f * x[i];
    }
}
