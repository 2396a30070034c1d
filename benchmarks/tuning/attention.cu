// softmax(q @ k.T / 8) @ v for heads of 64 halves, by mma.sync, with float sums.
// A warp keeps 32 queries in registers while the keys and values stream past in tiles.
// The scores never leave the registers. The arrays are (heads, tokens, 64).
//
// Given: CAUSAL, if a token may not see later ones.
#include "tensor_cores.cuh"

constexpr int HEAD = 64, THREADS = 128, QUERIES = 128, KEYS = 64;
constexpr int DOWN = 2, ACROSS = KEYS / 16, DEEP = HEAD / 16;   // a warp's pieces of 16
constexpr float SCALE = 1.44269504f / 8;        // log2(e) / sqrt(HEAD), for exp2f

__device__ void start_tile(Tile<KEYS>& tile, const half* matrix, int first, int end) {
    int row = threadIdx.x / 8, chunk = threadIdx.x % 8;
    const half* from = matrix + (first + row) * HEAD + 8 * chunk;
    #pragma unroll
    for (int further = 0; further < KEYS; further += THREADS / 8)
        start_copy(tile.at(row, chunk, further), from + further * HEAD,
                   first + row + further < end);
}

// A lane has sums in two rows of a piece, and shares each row with three neighbours.
__device__ int which_row(int n) { return n / 2 % 2; }
__device__ float neighbour(float x, int step) { return __shfl_xor_sync(0xffffffff, x, step); }

extern "C" __global__ void __launch_bounds__(THREADS, 2)
attention(const half* __restrict__ q, const half* __restrict__ k,
          const half* __restrict__ v, half* __restrict__ out, int tokens) {
    __shared__ Tile<KEYS> keys[2], values[2];
    const float NOTHING = -__int_as_float(0x7f800000);
    long long head = (long long)blockIdx.y * tokens * HEAD;
    q += head, k += head, v += head, out += head;

    // The last queries go first: under a causal mask they have the most to do.
    int block_top = (gridDim.x - 1 - blockIdx.x) * QUERIES;
    int top = block_top + threadIdx.x / 32 * 16 * DOWN;
    int end = CAUSAL ? min(tokens, block_top + QUERIES) : tokens;
    auto start_tiles = [&](int side, int first) {
        start_tile(keys[side], k, first, end);
        start_tile(values[side], v, first, end);
        commit_copies();
    };
    start_tiles(0, 0);

    // A left factor is laid out as sums are, two neighbours to a register.
    Fragment queries[DOWN][DEEP];
    for (int i = 0; i < DOWN; ++i)
        for (int d = 0; d < DEEP; ++d)
            for (int n = 0; n < 8; n += 2) {
                int row = min(top + 16 * i + sum_row(n), tokens - 1);
                const half* pair = q + row * HEAD + 16 * d + sum_col(n);
                queries[i][d].pairs[n / 2] = *reinterpret_cast<const unsigned*>(pair);
            }

    Sums results[DOWN][DEEP] = {};
    float largest[DOWN][2], total[DOWN][2] = {};
    for (int i = 0; i < DOWN; ++i) largest[i][0] = largest[i][1] = NOTHING;

    for (int first = 0, side = 0; first < end; first += KEYS, side ^= 1) {
        wait_for_copies<0>();
        __syncthreads();        // this side has landed, and the other is spent

        Sums scores[DOWN][ACROSS] = {};
        #pragma unroll
        for (int d = 0; d < DEEP; ++d)
            for (int j = 0; j < ACROSS; ++j) {
                Fragment key = load_right(keys[side], j, d);
                for (int i = 0; i < DOWN; ++i) multiply_add(scores[i][j], queries[i][d], key);
            }
        start_tiles(side ^ 1, first + KEYS);

        // Only the last tile and those on the diagonal hold keys that must be hidden.
        if (first + KEYS > (CAUSAL ? min(top, tokens) : tokens))
            #pragma unroll
            for (int i = 0; i < DOWN; ++i)
                for (int j = 0; j < ACROSS; ++j)
                    for (int n = 0; n < 8; ++n) {
                        int query = top + 16 * i + sum_row(n), key = first + 16 * j + sum_col(n);
                        if (key >= tokens || (CAUSAL && key > query)) scores[i][j].at[n] = NOTHING;
                    }

        // Online softmax: when a row's largest score grows, all that it has summed shrinks.
        #pragma unroll
        for (int i = 0; i < DOWN; ++i) {
            float now[2] = {largest[i][0], largest[i][1]}, shrink[2];
            for (int j = 0; j < ACROSS; ++j)
                for (int n = 0; n < 8; ++n)
                    now[which_row(n)] = fmaxf(now[which_row(n)], scores[i][j].at[n]);
            for (int r = 0; r < 2; ++r) {
                for (int step = 1; step < 4; step *= 2)
                    now[r] = fmaxf(now[r], neighbour(now[r], step));
                shrink[r] = exp2f((largest[i][r] - now[r]) * SCALE);
                largest[i][r] = now[r];
                total[i][r] *= shrink[r];
            }
            for (int d = 0; d < DEEP; ++d)
                for (int n = 0; n < 8; ++n) results[i][d].at[n] *= shrink[which_row(n)];
        }

        // The scores become weights where they lie, and are the next product's left factor.
        #pragma unroll
        for (int j = 0; j < ACROSS; ++j) {
            Fragment weights[DOWN];
            for (int i = 0; i < DOWN; ++i) {
                float (&x)[8] = scores[i][j].at;
                for (int n = 0; n < 8; ++n) {
                    x[n] = exp2f(x[n] * SCALE - largest[i][which_row(n)] * SCALE);
                    total[i][which_row(n)] += x[n];
                }
                for (int n = 0; n < 8; n += 2) weights[i].pairs[n / 2] = pair_of(x[n], x[n + 1]);
            }
            for (int d = 0; d < DEEP; ++d) {
                Fragment value = load_right_turned(values[side], j, d);
                for (int i = 0; i < DOWN; ++i) multiply_add(results[i][d], weights[i], value);
            }
        }
    }
    wait_for_copies<0>();

    #pragma unroll
    for (int i = 0; i < DOWN; ++i) {
        for (int r = 0; r < 2; ++r)
            for (int step = 1; step < 4; step *= 2) total[i][r] += neighbour(total[i][r], step);
        #pragma unroll
        for (int d = 0; d < DEEP; ++d)
            for (int n = 0; n < 8; n += 2) {
                int row = top + 16 * i + sum_row(n);
                float scale = 1.0f / total[i][which_row(n)], *x = &results[i][d].at[n];
                half* pair = out + row * HEAD + 16 * d + sum_col(n);
                if (row < tokens)
                    *reinterpret_cast<unsigned*>(pair) = pair_of(x[0] * scale, x[1] * scale);
            }
    }
}
