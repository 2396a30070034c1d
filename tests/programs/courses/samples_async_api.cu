// In the style of NVIDIA's samples: the host polls an event, and works on a chunk that is not in flight.
#include <cuda_profiler_api.h>
#include <stdio.h>

__global__ void bump(int *data, int by) { data[blockIdx.x * blockDim.x + threadIdx.x] += by; }

int main() {
    const int chunk = 1536, chunks = 3;
    int *host, *device;
    cudaHostAlloc((void **)&host, chunks * chunk * sizeof(int), cudaHostAllocDefault);
    cudaMalloc((void **)&device, chunks * chunk * sizeof(int));
    cudaStream_t streams[chunks];
    cudaEvent_t done[chunks];
    cudaProfilerStart();
    for (int s = 0; s < chunks; ++s) {
        cudaStreamCreate(&streams[s]);
        cudaEventCreateWithFlags(&done[s], cudaEventDisableTiming);
        for (int i = 0; i < chunk; ++i) host[s * chunk + i] = i;
        cudaMemcpyAsync(device + s * chunk, host + s * chunk, chunk * sizeof(int), cudaMemcpyHostToDevice, streams[s]);
        bump<<<chunk / 512, 512, 0, streams[s]>>>(device + s * chunk, 10 * s);
        cudaMemcpyAsync(host + s * chunk, device + s * chunk, chunk * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
        cudaEventRecord(done[s], streams[s]);
    }
    for (int s = 0; s < chunks; ++s) {
        while (cudaEventQuery(done[s]) == cudaErrorNotReady) {}
        printf("chunk %d: %d to %d\n", s, host[s * chunk], host[s * chunk + chunk - 1]);
    }
    cudaProfilerStop();
    cudaFreeHost(host), cudaFree(device);
}
