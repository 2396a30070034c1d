// Every thread adds to one total at once. Mend it with atomicAdd.
__global__ void add_up(const float* x, float* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        *total += x[i];
    }
}
