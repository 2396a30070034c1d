// A 5 by 5 filter with a zero border. As in a neural network, the weights are not flipped.
// A block computes 16 rows of 128 results from a tile with a halo, a thread 4 rows of 4.
//
// Given: ALIGNED, if every row of `in` and `out` begins on 16 bytes.

constexpr int RADIUS = 2, SIZE = 2 * RADIUS + 1, HALO = 2 * RADIUS;
constexpr int THREADS = 128, ROWS = 4, TILE_W = 128, TILE_H = THREADS / 32 * ROWS;

// The halo puts the tile 2 floats off a 16-byte boundary, so it is loaded in pairs.
constexpr int WIDTH = ALIGNED ? 2 : 1;
struct __align__(4 * WIDTH) Pack { float at[WIDTH]; };
constexpr int ROW_PACKS = (TILE_W + HALO) / WIDTH, TILE_PACKS = (TILE_H + HALO) * ROW_PACKS;
constexpr int PACKS = (TILE_PACKS + THREADS - 1) / THREADS;

__constant__ float weights[SIZE][SIZE];

__device__ void copy4(float* to, const float* from) {
    *reinterpret_cast<float4*>(to) = *reinterpret_cast<const float4*>(from);
}

extern "C" __global__ void __launch_bounds__(THREADS, 8)
convolution(const float* __restrict__ in, float* __restrict__ out, int height, int width) {
    __shared__ __align__(16) float tile[TILE_H + HALO][TILE_W + HALO];
    int top = blockIdx.y * TILE_H, left = blockIdx.x * TILE_W;

    // All of a thread's loads are in flight before it waits for the first. Outside the
    // image lie zeros. A negative y or x wraps round, so one test guards both borders.
    Pack held[PACKS] = {};
    #pragma unroll
    for (int p = 0; p < PACKS; ++p) {
        unsigned i = p * THREADS + threadIdx.x;
        unsigned y = top - RADIUS + i / ROW_PACKS, x = left - RADIUS + i % ROW_PACKS * WIDTH;
        if (i < TILE_PACKS && y < height && x < width)
            held[p] = *reinterpret_cast<const Pack*>(in + (size_t)y * width + x);
    }
    #pragma unroll
    for (int p = 0; p < PACKS; ++p) {
        unsigned i = p * THREADS + threadIdx.x;
        if (i < TILE_PACKS) reinterpret_cast<Pack*>(tile)[i] = held[p];
    }
    __syncthreads();

    // A row of 8 inputs is read once, and serves each row of results that it reaches.
    int row = threadIdx.x / 32 * ROWS, col = threadIdx.x % 32 * 4;
    __align__(16) float sums[ROWS][4] = {}, window[4 + HALO];
    #pragma unroll
    for (int r = 0; r < ROWS + HALO; ++r) {
        for (int n = 0; n < 4 + HALO; n += 4) copy4(&window[n], &tile[row + r][col + n]);
        #pragma unroll
        for (int i = 0; i < ROWS; ++i)
            if (0 <= r - i && r - i < SIZE)
                for (int dx = 0; dx < SIZE; ++dx)
                    for (int n = 0; n < 4; ++n)
                        sums[i][n] += weights[r - i][dx] * window[n + dx];
    }

    #pragma unroll
    for (int i = 0; i < ROWS; ++i) {
        int y = top + row + i, x = left + col;
        if (y >= height || x >= width) break;
        float* to = out + (size_t)y * width + x;
        if (ALIGNED) copy4(to, sums[i]);
        else for (int n = 0; n < 4; ++n) if (x + n < width) to[n] = sums[i][n];
    }
}
