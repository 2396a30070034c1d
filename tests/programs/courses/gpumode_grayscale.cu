// In the style of GPU MODE's lectures: a picture to grey, and its histogram in dynamic shared memory.
#include <cstdint>
#include <iostream>
#include <vector>

inline unsigned cdiv(unsigned a, unsigned b) { return (a + b - 1) / b; }

__global__ void to_grey(uint8_t* out, const uchar3* in, int width, int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;
    uchar3 pixel = in[row * width + column];
    out[row * width + column] = (54 * pixel.x + 183 * pixel.y + 19 * pixel.z) >> 8;
}

__global__ void histogram(const uint8_t* grey, unsigned* bins, int count, int bin_count) {
    extern __shared__ unsigned own[];
    for (int b = threadIdx.x; b < bin_count; b += blockDim.x) own[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        atomicAdd(&own[grey[i] * bin_count / 256], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < bin_count; b += blockDim.x) atomicAdd(&bins[b], own[b]);
}

int main() {
    const int width = 75, height = 50, count = width * height;
    std::vector<uchar3> picture(count);
    for (int i = 0; i < count; ++i) picture[i] = make_uchar3(i % 256, i / 15, i * 7 % 256);
    uchar3* colour;
    uint8_t* grey;
    unsigned* bins;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMallocAsync(&colour, 3 * count, stream), cudaMallocAsync(&grey, count, stream), cudaMallocAsync(&bins, 32, stream);
    cudaMemcpyAsync(colour, picture.data(), 3 * count, cudaMemcpyHostToDevice, stream);
    cudaMemsetAsync(bins, 0, 32, stream);
    to_grey<<<dim3(cdiv(width, 16), cdiv(height, 16)), dim3(16, 16), 0, stream>>>(grey, colour, width, height);
    int bin_count = 8, total = count;
    void* arguments[] = {&grey, &bins, &total, &bin_count};
    cudaLaunchKernel((void*)histogram, 4, 128, arguments, 32, stream);
    std::vector<unsigned> result(8);
    cudaMemcpyAsync(result.data(), bins, 32, cudaMemcpyDeviceToHost, stream);
    cudaFreeAsync(colour, stream), cudaFreeAsync(grey, stream), cudaFreeAsync(bins, stream);
    cudaStreamSynchronize(stream);
    for (unsigned each : result) std::cout << each << ' ';
    std::cout << std::endl;
}
