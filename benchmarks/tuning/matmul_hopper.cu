// c = a @ b.T on Hopper (sm_90a): half in and out, float sums. a is M by K, b is N by K.
// Blocks stay for many tiles. In each, one thread starts the bulk copies, and two groups
// of four warps multiply. Two blocks, one above the other, form a cluster and share b.
#include "hopper.cuh"

constexpr int BM = 128, BN = 256, BK = 64, STAGES = 4;
constexpr int CONSUMERS = 8, THREADS = 32 * (CONSUMERS + 4);
constexpr int PARTS = BN / 64;          // a warp's results leave 16 by 64 at a time
constexpr int BAND = 8;                 // in pairs of tiles

struct Stage { Half a[BM][BK], b[BN][BK]; };
struct Shared {
    Stage stages[STAGES];
    Half results[CONSUMERS][2][16][64];
    Barrier full[STAGES], empty[STAGES];
};

// A place in the ring of stages. The parity tells one lap from the next.
struct Ring {
    int stage = 0, parity = 0;
    __device__ void advance() { if (++stage == STAGES) stage = 0, parity ^= 1; }
};

struct Corner { int top, left; };

// The clusters take pairs of tiles in turn, column by column within a band of rows, and
// come back along the next band. So those at work share rows of a and b in L2.
struct Schedule {
    int down, across, steps;
    __device__ int pair(int turn) const { return (blockIdx.x + turn * gridDim.x) / 2; }
    __device__ bool has(int turn) const { return pair(turn) < down * across; }
    __device__ Corner corner(int turn) const {
        int band = pair(turn) / (BAND * across), place = pair(turn) % (BAND * across);
        int height = min(BAND, down - band * BAND);
        int y = band * BAND + place % height, x = place / height;
        return {(2 * y + int(blockIdx.x % 2)) * BM, (band % 2 ? across - 1 - x : x) * BN};
    }
};

__device__ void produce(Shared& shared, Schedule schedule, const TensorMap& a, const TensorMap& b) {
    int own_half = blockIdx.x % 2 * BN / 2;     // of b's tile, which it loads for both
    Ring ring;
    for (int turn = 0; schedule.has(turn); ++turn) {
        Corner corner = schedule.corner(turn);
        for (int step = 0; step < schedule.steps; ++step, ring.advance()) {
            // Every other tile goes backwards along k, and so begins with what L2 holds.
            int k0 = (turn % 2 ? schedule.steps - 1 - step : step) * BK;
            Stage& stage = shared.stages[ring.stage];
            Barrier& full = shared.full[ring.stage];
            wait(shared.empty[ring.stage], ring.parity ^ 1);
            arrive_expecting(full, sizeof(Stage));
            start_load(stage.a, a, corner.top, k0, full);
            start_load_for_both(stage.b[own_half], b, corner.left + own_half, k0, full);
        }
    }
}

__device__ void consume(Shared& shared, Schedule schedule, const TensorMap& c, int warp) {
    int lane = threadIdx.x % 32;
    float sums[128];
    unsigned pairs[PARTS][16];          // the finished tile, in halves
    Corner finished;

    auto store_part = [&](int part) {
        Half (&box)[16][64] = shared.results[warp][part % 2];
        if (lane == 0) wait_for_stores<1>();    // the store before last used this box
        __syncwarp();
        for (int j = 0; j < 4; ++j)
            stmatrix(&box[lane % 16][8 * ((2 * j + lane / 16) ^ lane % 8)], &pairs[part][4 * j]);
        fence_for_stores();
        __syncwarp();
        if (lane == 0) start_store(c, finished.top + 16 * warp, finished.left + 64 * part, box);
    };

    Ring ring;
    for (int turn = 0; schedule.has(turn); ++turn) {
        for (int step = 0; step < schedule.steps; ++step, ring.advance()) {
            Stage& stage = shared.stages[ring.stage];
            wait(shared.full[ring.stage], ring.parity);
            begin_products();
            #pragma unroll
            for (int k = 0; k < BK; k += 16)
                wgmma(sums, &stage.a[warp / 4 * 64][k], &stage.b[0][k], step > 0 || k > 0);
            commit_products();

            // The tile before this one leaves while the tensor cores work.
            if (turn > 0 && step < PARTS)
                #pragma unroll
                for (int part = 0; part < PARTS; ++part)
                    if (part == step) store_part(part);

            wait_for_products(sums);    // the other four warps have products under way
            if (lane < 2) arrive_in_block(shared.empty[ring.stage], lane);
        }
        finished = schedule.corner(turn);
        #pragma unroll
        for (int i = 0; i < 64; ++i) pairs[i / 16][i % 16] = pair_of(sums[2 * i], sums[2 * i + 1]);
    }
    #pragma unroll
    for (int part = 0; part < PARTS; ++part) store_part(part);
    if (lane == 0) wait_for_stores<0>();
}

// The grid has two blocks for each cluster, and no more clusters than pairs of tiles.
extern "C" __global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(THREADS, 1)
matmul_hopper(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
              const __grid_constant__ TensorMap c, int M, int N, int K) {
    extern __shared__ __align__(1024) char memory[];
    Shared& shared = *reinterpret_cast<Shared*>(memory);

    // A short K is padded with zeros, so that each part of a tile has a step to leave in.
    Schedule schedule{(M - 1) / (2 * BM) + 1, (N - 1) / BN + 1, max(PARTS, (K - 1) / BK + 1)};
    if (threadIdx.x < STAGES) {
        initialize(shared.full[threadIdx.x], 1);
        initialize(shared.empty[threadIdx.x], 2 * CONSUMERS);   // those of both blocks
    }
    sync_cluster();

    // The shuffle tells the compiler that all lanes agree. The producer's four warps hand
    // most of their registers to the consumers.
    int warp = __shfl_sync(0xffffffff, threadIdx.x / 32, 0);
    if (warp >= CONSUMERS) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x == 32 * CONSUMERS) produce(shared, schedule, a, b);
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        consume(shared, schedule, c, warp);
    }
    __syncwarp();
    sync_cluster();     // a block may not leave while the other still arrives at its barriers
}
