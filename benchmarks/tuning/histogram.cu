// Adds the histogram of n bytes to `counts`. Each lane has a column of shared bins, which
// is a bank of its own. So the lanes of a warp never collide, however skewed the data is.

constexpr int BINS = 256, THREADS = 1024, VECTORS = 4;      // loads in flight a thread

extern "C" __global__ void __launch_bounds__(THREADS)
histogram(const unsigned char* __restrict__ bytes, long long n, unsigned long long* counts) {
    __shared__ unsigned bins[BINS][32];
    int lane = threadIdx.x % 32;
    for (int bin = threadIdx.x / 32; bin < BINS; bin += THREADS / 32) bins[bin][lane] = 0;
    __syncthreads();

    // The bytes are a head up to the first aligned address, vectors of 16, and a tail.
    long long head = min(n, (long long)(-reinterpret_cast<size_t>(bytes) % 16));
    long long vectors = (n - head) / 16, tail = head + 16 * vectors;
    const uint4* body = reinterpret_cast<const uint4*>(bytes + head);

    long long thread = blockIdx.x * THREADS + threadIdx.x, stride = gridDim.x * THREADS;
    if (thread < head) atomicAdd(&bins[bytes[thread]][lane], 1);
    if (tail + thread < n) atomicAdd(&bins[bytes[tail + thread]][lane], 1);

    for (long long i = thread; i < vectors; i += VECTORS * stride) {
        uint4 held[VECTORS];
        #pragma unroll
        for (int v = 0; v < VECTORS; ++v)
            if (i + v * stride < vectors) held[v] = body[i + v * stride];
        #pragma unroll
        for (int v = 0; v < VECTORS; ++v)
            if (i + v * stride < vectors) {
                unsigned words[4] = {held[v].x, held[v].y, held[v].z, held[v].w};
                for (unsigned word : words)
                    for (int shift = 0; shift < 32; shift += 8)
                        atomicAdd(&bins[word >> shift & 255][lane], 1);
            }
    }
    __syncthreads();

    // A thread sums a bin. Each lane starts at its own column, to keep to its own bank.
    if (threadIdx.x < BINS) {
        unsigned long long sum = 0;
        for (int c = 0; c < 32; ++c) sum += bins[threadIdx.x][(lane + c) % 32];
        atomicAdd(&counts[threadIdx.x], sum);
    }
}
