#include <algorithm>

#include "device_buffer.cuh"

constexpr int ROUNDS = 1000, STREAMS = 4;

__global__ void count_up(float* x, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float value = x[i];
    for (int round = 0; round < rounds; ++round) value += 1.0f;
    x[i] = value;
}

// Queues copy in, kernel and copy out for each chunk, taking the streams in turn.
void pipeline(const float* in, float* out, float* device, int n, cudaStream_t* streams,
              int chunks) {
    const int size = (n + chunks - 1) / chunks;
    for (int first = 0; first < n; first += size) {
        cudaStream_t stream = streams[first / size % STREAMS];
        const int count = std::min(size, n - first);
        const size_t bytes = count * sizeof(float);
        float* piece = device + first;
        CUDA_CHECK(cudaMemcpyAsync(piece, in + first, bytes, cudaMemcpyHostToDevice, stream));
        count_up<<<(count + 255) / 256, 256, 0, stream>>>(piece, count, ROUNDS);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaMemcpyAsync(out + first, piece, bytes, cudaMemcpyDeviceToHost, stream));
    }
    CUDA_CHECK(cudaDeviceSynchronize());
}

int main(int argc, char** argv) {
    const int n = argc > 1 ? std::atoi(argv[1]) : 1 << 14;
    DeviceBuffer<float> device(n);
    float *in, *out;  // pinned, or the copies would not overlap dependably
    CUDA_CHECK(cudaMallocHost(&in, device.bytes()));
    CUDA_CHECK(cudaMallocHost(&out, device.bytes()));
    for (int i = 0; i < n; ++i) in[i] = i % 1021;

    cudaStream_t streams[STREAMS];
    for (cudaStream_t& stream : streams) {
        CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    }
    cudaEvent_t start, stop;
    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));

    pipeline(in, out, device.data(), n, streams, STREAMS);  // a warm-up, not timed
    for (int chunks : {1, 16}) {
        std::fill(out, out + n, -1.0f);
        CUDA_CHECK(cudaEventRecord(start));
        pipeline(in, out, device.data(), n, streams, chunks);
        CUDA_CHECK(cudaEventRecord(stop));
        CUDA_CHECK(cudaEventSynchronize(stop));
        float milliseconds;
        CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
        expect_equal("pipeline", out, n, [](int i) { return float(i % 1021 + ROUNDS); });
        std::printf("%d chunks: %.2f ms\n", chunks, milliseconds);
    }

    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));
    for (cudaStream_t stream : streams) CUDA_CHECK(cudaStreamDestroy(stream));
    CUDA_CHECK(cudaFreeHost(in));
    CUDA_CHECK(cudaFreeHost(out));
}
