// Mistakes that the runtime refuses. Each line prints the status, to be held against the card's.
#include <cstdio>
#include <cstdlib>

__constant__ int table[4];

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    int *device, *freed, *pinned, *host = (int*)calloc(1024, 1);
    cudaMalloc(&device, 256), cudaMalloc(&freed, 8 << 20), cudaMallocHost(&pinned, 256), cudaFree(freed);
    SHOW(cudaMemcpy(host, device, 260, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 256, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, device, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 256, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, pinned, 256, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, pinned, 256, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 256, (cudaMemcpyKind)9));
    SHOW(cudaMemcpy(nullptr, host, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(freed, host, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 16, host, 32, 32, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(device, 0, 260));
    SHOW(cudaMemset(host, 0, 256));
    SHOW(cudaMemcpyToSymbol(table, host, 20));
    SHOW(cudaMemcpyToSymbol(host, host, 4));
    SHOW(cudaFree(host));
    SHOW(cudaFree(freed));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(device));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostGetDevicePointer((void**)&freed, host, 0));
    SHOW(cudaGetLastError());
}
