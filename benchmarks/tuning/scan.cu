// An inclusive prefix sum in one pass, by decoupled look-back. The sums wrap at 32 bits.
// Before each launch, the ticket counter and each tile's status must be 0.
//
// Given: ALIGNED, if `in` and `out` begin on 16 bytes.

constexpr int THREADS = 128, WARPS = THREADS / 32, VECTORS = 16;
constexpr int TILE = THREADS * VECTORS * 4;
constexpr unsigned ALL = 0xffffffff;

// A flag above a sum, in one word: they arrive together, so no fence is needed.
// TOTAL flags the sum of the tile alone, and PREFIX that of it and all before it.
using Status = unsigned long long;
constexpr Status EMPTY = 0, TOTAL = 1ull << 32, PREFIX = 2ull << 32;

struct __align__(16) Vector { unsigned at[4]; };

// The inclusive scan of one value from each lane.
__device__ unsigned warp_scan(unsigned value) {
    for (int step = 1; step < 32; step *= 2) {
        unsigned earlier = __shfl_up_sync(ALL, value, step);
        if (threadIdx.x % 32 >= step) value += earlier;
    }
    return value;
}

// The sum of all tiles before this one. A warp inspects 32 at a time, nearest first,
// and stops at the nearest that knows its prefix.
__device__ unsigned look_back(Status* statuses, int tile) {
    int lane = threadIdx.x % 32;
    unsigned sum = 0, known = 0;
    for (int other = tile - 1 - lane; !known; other -= 32) {
        Status status = other < 0 ? PREFIX : EMPTY;
        while (__any_sync(ALL, status == EMPTY))
            if (status == EMPTY) status = atomicOr(&statuses[other], 0);    // only reads
        known = __ballot_sync(ALL, status >= PREFIX);
        if (!known || lane < __ffs(known)) sum += unsigned(status);
    }
    return __shfl_sync(ALL, warp_scan(sum), 31);
}

extern "C" __global__ void __launch_bounds__(THREADS, 5)
scan(const unsigned* __restrict__ in, unsigned* __restrict__ out, long long n,
     unsigned* tickets, Status* statuses) {
    __shared__ int tile;
    __shared__ unsigned warp_sums[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // Tiles go out in the order in which blocks start. So a block waits only for blocks
    // that are running, and those publish their totals without waiting: no deadlock.
    if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
    __syncthreads();

    // A warp has one stretch of the tile, with the vectors striped over its lanes.
    long long first = (long long)tile * TILE + warp * (TILE / WARPS) + lane * 4;
    bool whole = ALIGNED && (tile + 1ll) * TILE <= n;
    int left = min(n - first, (long long)TILE);
    in += first;
    out += first;

    Vector items[VECTORS];
    if (whole)
        for (int v = 0; v < VECTORS; ++v)
            items[v] = *reinterpret_cast<const Vector*>(in + 128 * v);
    else
        for (int v = 0; v < VECTORS; ++v)
            for (int i = 0; i < 4; ++i)
                items[v].at[i] = 128 * v + i < left ? in[128 * v + i] : 0;

    unsigned carry = 0;
    #pragma unroll
    for (int v = 0; v < VECTORS; ++v) {
        unsigned (&x)[4] = items[v].at;
        for (int i = 1; i < 4; ++i) x[i] += x[i - 1];
        unsigned through = warp_scan(x[3]), before = carry + through - x[3];
        for (int i = 0; i < 4; ++i) x[i] += before;
        carry += __shfl_sync(ALL, through, 31);
    }
    if (lane == 0) warp_sums[warp] = carry;
    __syncthreads();

    // One warp turns each warp's sum into the sum of all that lies before that warp.
    if (warp == 0) {
        unsigned own = lane < WARPS ? warp_sums[lane] : 0, through = warp_scan(own);
        if (lane == 31) atomicExch(&statuses[tile], TOTAL | through);
        through += look_back(statuses, tile);
        if (lane == 31) atomicExch(&statuses[tile], PREFIX | through);
        if (lane < WARPS) warp_sums[lane] = through - own;
    }
    __syncthreads();

    for (int v = 0; v < VECTORS; ++v)
        for (int i = 0; i < 4; ++i) items[v].at[i] += warp_sums[warp];
    if (whole)
        for (int v = 0; v < VECTORS; ++v)
            *reinterpret_cast<Vector*>(out + 128 * v) = items[v];
    else
        for (int v = 0; v < VECTORS; ++v)
            for (int i = 0; i < 4; ++i)
                if (128 * v + i < left) out[128 * v + i] = items[v].at[i];
}
