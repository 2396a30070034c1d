// A block of two dimensions is still cut into warps of 32. Try 16 by 2.
__global__ void brighten(float* image, float amount, int rows, int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        image[row * cols + col] += amount;
    }
}
