// In the style of NVIDIA's samples: pitched arrays of two and three dimensions.
#include <cstdio>

__global__ void addPosition(float *image, size_t pitch, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) ((float *)((char *)image + y * pitch))[x] += 100 * y + x;
}

__global__ void addDepth(cudaPitchedPtr volume) {
    char *row = (char *)volume.ptr + (blockIdx.x * volume.ysize + threadIdx.y) * volume.pitch;
    ((int *)row)[threadIdx.x] += 1000 * blockIdx.x;
}

int main() {
    static float image[20][37], corner[2][3];
    float *device;
    size_t pitch;
    cudaMallocPitch(&device, &pitch, sizeof image[0], 20);
    cudaMemset2D(device, pitch, 0, sizeof image[0], 20);
    addPosition<<<dim3(3, 2), dim3(16, 16)>>>(device, pitch, 37, 20);
    cudaMemcpy2D(image, sizeof image[0], device, pitch, sizeof image[0], 20, cudaMemcpyDeviceToHost);
    cudaMemcpy2D(corner, sizeof corner[0], device + 5, pitch, 2 * sizeof(float), 2, cudaMemcpyDefault);
    printf("pitch %zu: %g %g, corner %g %g\n", pitch, image[3][4], image[19][36], corner[1][1], corner[1][2]);

    int cube[3][4][5];
    for (int i = 0; i < 60; ++i) (&cube[0][0][0])[i] = i;
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(5 * sizeof(int), 4, 3);
    cudaMalloc3D(&copy.dstPtr, copy.extent);
    copy.srcPtr = make_cudaPitchedPtr(cube, 5 * sizeof(int), 5, 4);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaPitchedPtr volume = copy.dstPtr;
    addDepth<<<3, dim3(5, 4)>>>(volume);
    copy.dstPtr = copy.srcPtr, copy.srcPtr = volume, copy.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&copy);
    printf("%d %d\n", cube[1][2][3], cube[2][3][4]);
    cudaFree(device), cudaFree(volume.ptr);
}
