// In the style of NVIDIA's samples: work captured from two streams, and replayed.
#include <cstdio>

__global__ void scale(int *x, int by) { x[threadIdx.x] *= by; }
__global__ void join(int *x, const int *y) { x[threadIdx.x] += y[threadIdx.x]; }

int main() {
    int *host, *x, *y;
    cudaMallocHost(&host, 128), cudaMalloc(&x, 128), cudaMalloc(&y, 128);
    cudaStream_t first, second;
    cudaEvent_t forked, joined;
    cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&forked), cudaEventCreate(&joined);
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(x, host, 128, cudaMemcpyHostToDevice, first);
    cudaMemcpyAsync(y, x, 128, cudaMemcpyDeviceToDevice, first);
    cudaEventRecord(forked, first), cudaStreamWaitEvent(second, forked);
    scale<<<1, 32, 0, first>>>(x, 2);
    scale<<<1, 32, 0, second>>>(y, 3);
    cudaEventRecord(joined, second), cudaStreamWaitEvent(first, joined);
    join<<<1, 32, 0, first>>>(x, y);
    cudaMemcpyAsync(host, x, 128, cudaMemcpyDeviceToHost, first);
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&ready, graph, NULL, NULL, 0);
    for (int i = 0; i < 32; ++i) host[i] = i;
    for (int round = 0; round < 3; ++round) {
        cudaGraphLaunch(ready, first);
        cudaStreamSynchronize(first);
        printf("%d\n", host[31]);
    }
    cudaGraphExecDestroy(ready), cudaGraphDestroy(graph), cudaFree(x), cudaFree(y), cudaFreeHost(host);
}
