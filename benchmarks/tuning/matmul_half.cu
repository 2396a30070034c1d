// c = a @ b.T by mma.sync: half in and out, float sums. a is M by K, and b is N by K.
// A warp computes 64 by 64 results, from a ring of stages in dynamic shared memory.
//
// Given: the tile BM, BN; STAGES; ALIGNED, if every row of the three begins on 16 bytes.
#include "tensor_cores.cuh"

constexpr int BK = 64, THREADS = 32 * (BM / 64) * (BN / 64);
constexpr int PASS = THREADS / 8;       // the rows that the block copies at once

struct Stage { Tile<BM> a; Tile<BN> b; };
struct Slice { Fragment a[4], b[4]; };  // what a warp needs for 16 values of k

// Where a thread's next chunk of a or b begins.
struct Cursor { const half* from; int rows_left; };

// Starts this thread's share of a tile, and moves its cursor on to the next tile.
template <int ROWS>
__device__ void start_tile(Tile<ROWS>& tile, Cursor& cursor, int k, int K) {
    #pragma unroll
    for (int row = 0; row < ROWS; row += PASS) {
        uint4* to = tile.at(threadIdx.x / 8, threadIdx.x % 8, row);
        if (ALIGNED) start_copy(to, cursor.from, row < cursor.rows_left && k < K);
        else
            #pragma unroll 1
            for (int n = 0; n < 8; ++n)
                reinterpret_cast<half*>(to)[n] =
                    row < cursor.rows_left && k + n < K ? cursor.from[n] : half(0.0f);
        cursor.from += row + PASS < ROWS ? PASS * K : BK - row * K;
    }
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
matmul_half(const half* __restrict__ a, const half* __restrict__ b, half* __restrict__ c,
            int M, int N, int K) {
    extern __shared__ __align__(128) Stage stages[];
    int top = blockIdx.y * BM, left = blockIdx.x * BN, warp = threadIdx.x / 32;
    int down = warp / (BN / 64) * 4, across = warp % (BN / 64) * 4;     // in pieces of 16

    int row = threadIdx.x / 8, col = threadIdx.x % 8 * 8;
    Cursor in_a{a + (long long)(top + row) * K + col, M - top - row};
    Cursor in_b{b + (long long)(left + row) * K + col, N - left - row};
    auto start_stage = [&](Stage& stage, int k0) {      // past K, it fills with zeros
        start_tile(stage.a, in_a, k0 + col, K);
        start_tile(stage.b, in_b, k0 + col, K);
        commit_copies();
    };
    auto read_slice = [&](Slice& slice, Stage& stage, int k) {
        for (int i = 0; i < 4; ++i) slice.a[i] = load_left(stage.a, down + i, k);
        for (int j = 0; j < 4; ++j) slice.b[j] = load_right(stage.b, across + j, k);
    };

    Sums sums[4][4] = {};
    Slice slices[2];
    for (int s = 0; s < STAGES - 1; ++s) start_stage(stages[s], s * BK);
    wait_for_copies<STAGES - 2>();
    __syncthreads();
    read_slice(slices[0], stages[0], 0);

    for (int k0 = 0, now = 0, spent = STAGES - 1; k0 < K; k0 += BK) {
        #pragma unroll
        for (int k = 0; k < 4; ++k) {
            if (k == 3) {                       // the next slice is in the next stage
                wait_for_copies<STAGES - 2>();  // my copies into it have landed
                __syncthreads();                // so have all, and this one is spent
                spent = now;
                now = now + 1 == STAGES ? 0 : now + 1;
            }
            read_slice(slices[(k + 1) % 2], stages[now], (k + 1) % 4);
            if (k == 0) start_stage(stages[spent], k0 + (STAGES - 1) * BK);
            #pragma unroll
            for (int i = 0; i < 4; ++i)
                for (int j = 0; j < 4; ++j)
                    multiply_add(sums[i][j], slices[k % 2].a[i], slices[k % 2].b[j]);
        }
    }
    wait_for_copies<0>();
    __syncthreads();

    // The results leave through shared memory, so that a warp writes whole lines.
    Tile<64>& results = reinterpret_cast<Tile<64>*>(stages)[warp];
    #pragma unroll
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
            for (int n = 0; n < 8; n += 2) {
                uint4* chunk = results.at(sum_row(n), 2 * j + n / 4, 16 * i);
                reinterpret_cast<unsigned*>(chunk)[threadIdx.x % 4] =
                    pair_of(sums[i][j].at[n], sums[i][j].at[n + 1]);
            }
    __syncwarp();
    #pragma unroll
    for (int pass = 0; pass < 16; ++pass) {
        int r = 4 * pass + threadIdx.x % 32 / 8;
        int y = top + 16 * down + r, x = left + 16 * across + col;
        uint4* chunk = results.at(r, threadIdx.x % 8);
        half* to = c + (long long)y * N + x;
        if (y >= M || x >= N) continue;
        if (ALIGNED) *reinterpret_cast<uint4*>(to) = *chunk;
        else for (int n = 0; n < min(8, N - x); ++n) to[n] = reinterpret_cast<half*>(chunk)[n];
    }
}
