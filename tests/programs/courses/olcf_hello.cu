// In the style of the OLCF homework: a kernel's printf shows only when the host waits.
#include <stdio.h>

__global__ void greet(int round) {
    if (blockIdx.x == 1 && threadIdx.x < 3) printf("round %d, block %u, thread %u\n", round, blockIdx.x, threadIdx.x);
}

int main() {
    printf("before\n");
    greet<<<2, 4>>>(0);
    printf("queued\n");
    cudaDeviceSynchronize();
    printf("between\n");
    greet<<<2, 2>>>(1);
    cudaDeviceSynchronize();
}
