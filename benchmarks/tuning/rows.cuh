// What softmax and layer norm share: a row held in the registers of a team of threads.
//
// Given: TEAM, a power of two from 32 to 1,024; WIDTH, the floats in a pack, which is 4
// where every row begins on 16 bytes and 1 elsewhere; PACKS, how many a thread holds.

constexpr int TEAMS = TEAM == 32 ? 4 : 1;       // a block is (TEAM, TEAMS) threads

struct __align__(4 * WIDTH) Pack { float at[WIDTH]; };

// The column at which this thread's pack p begins. The packs are striped.
__device__ int column(int p) { return (p * TEAM + threadIdx.x) * WIDTH; }

// For kernels whose PACKS is the fewest that hold the row: only the last can overhang.
__device__ bool inside(int p, int cols) { return p < PACKS - 1 || column(p) < cols; }

__device__ Pack load(const float* from) { return *reinterpret_cast<const Pack*>(from); }
__device__ void store(float* to, Pack pack) { *reinterpret_cast<Pack*>(to) = pack; }

struct Sum { __device__ float operator()(float a, float b) { return a + b; } };
struct Max { __device__ float operator()(float a, float b) { return fmaxf(a, b); } };

// Combines a value from each thread of the team, and gives all of them the result.
// Each call in a kernel has its own TURN, and so its own shared array and one barrier.
template <int TURN, class Combine>
__device__ float across_team(float value, Combine combine) {
    for (int step = 16; step > 0; step /= 2)
        value = combine(value, __shfl_xor_sync(0xffffffff, value, step));
    if (TEAM > 32) {
        constexpr int WARPS = TEAM / 32;
        __shared__ float of_warp[WARPS];
        if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
        __syncthreads();
        value = of_warp[threadIdx.x % WARPS];
        for (int step = WARPS / 2; step > 0; step /= 2)
            value = combine(value, __shfl_xor_sync(0xffffffff, value, step));
    }
    return value;
}
