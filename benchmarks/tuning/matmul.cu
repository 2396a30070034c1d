// c = a @ b in float: chapter 12's step 8, for any tile, and with edges that cost nothing.
//
// Given: the tile BM, BN, BK; the patch TM, TN; BLOCKS, how many should fit on an SM;
// ALIGNED, if every row of the three matrices begins on 16 bytes, and K is at least BK.

constexpr int THREADS = (BM / TM) * (BN / TN);
constexpr int DOWN = 8, ACROSS = 4;                 // the lanes of a warp
constexpr int WM = DOWN * TM, WN = ACROSS * TN;     // the warp's tile
constexpr int A_VECTORS = BM * BK / 4 / THREADS, B_VECTORS = BK * BN / 4 / THREADS;

struct Matrix { const float* data; int rows, cols; };
struct __align__(16) Tiles { float a[BK][BM + 4], b[BK][BN]; };
struct __align__(16) Share { float a[A_VECTORS][4], b[B_VECTORS][4]; };
struct __align__(16) Slice { float a[TM], b[TN]; };
struct Place { int row, col; };

// Where in its tile this thread's vector v begins. In a, two lanes share a sector of a
// row, whatever the depth, so that turning the tile meets no bank conflict.
__device__ Place in_a(int v) {
    unsigned i = threadIdx.x + v * THREADS;
    return {int(i / 2 % BM), int(i / 2 / BM * 8 + i % 2 * 4)};
}
__device__ Place in_b(int v) {
    unsigned i = threadIdx.x + v * THREADS;
    return {int(4 * i / BN), int(4 * i % BN)};
}

__device__ void copy4(float* to, const float* from) {
    *reinterpret_cast<float4*>(to) = *reinterpret_cast<const float4*>(from);
}

// Past the end of M or N, the last row or column is read again: its products are never
// stored. Only k needs zeros, and only before 0, where the first tile may begin.
template <bool GUARDED>
__device__ void fetch(Share& share, Matrix a, Matrix b, int k0) {
    int top = blockIdx.y * BM, left = blockIdx.x * BN;
    #pragma unroll
    for (int v = 0; v < A_VECTORS; ++v) {
        int k = k0 + in_a(v).col;
        const float* from = &a.data[min(top + in_a(v).row, a.rows - 1) * a.cols + k];
        if (!GUARDED) copy4(share.a[v], from);
        else for (int n = 0; n < 4; ++n) share.a[v][n] = k + n < 0 ? 0.0f : from[n];
    }
    #pragma unroll
    for (int v = 0; v < B_VECTORS; ++v) {
        int k = k0 + in_b(v).row, col = left + in_b(v).col;
        if (!GUARDED) copy4(share.b[v], &b.data[k * b.cols + min(col, b.cols - 4)]);
        else for (int n = 0; n < 4; ++n)
            share.b[v][n] = k < 0 ? 0.0f : b.data[k * b.cols + min(col + n, b.cols - 1)];
    }
}

__device__ void stash(Tiles& tiles, const Share& share) {
    for (int v = 0; v < A_VECTORS; ++v)
        for (int n = 0; n < 4; ++n)                     // a is turned on its side
            tiles.a[in_a(v).col + n][in_a(v).row] = share.a[v][n];
    for (int v = 0; v < B_VECTORS; ++v)
        copy4(&tiles.b[in_b(v).row][in_b(v).col], share.b[v]);
}

// The warp's corner, then the piece, then the lane, then the place in the piece.
__device__ int patch_row(int i) {
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    return warp / (BN / WN) * WM + i / 4 * 4 * DOWN + lane / ACROSS * 4 + i % 4;
}
__device__ int patch_col(int j) {
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    return warp % (BN / WN) * WN + j / 4 * 4 * ACROSS + lane % ACROSS * 4 + j % 4;
}

__device__ void read_slice(Slice& slice, const Tiles& tiles, int k) {
    for (int i = 0; i < TM; i += 4) copy4(&slice.a[i], &tiles.a[k][patch_row(i)]);
    for (int j = 0; j < TN; j += 4) copy4(&slice.b[j], &tiles.b[k][patch_col(j)]);
}

__device__ void add_outer_product(float (&sums)[TM][TN], const Slice& slice) {
    for (int j = 0; j < TN; ++j)
        for (int n = 0; n < TM; ++n) {
            int i = j % 2 ? TM - 1 - n : n;             // down one column, up the next
            sums[i][j] += slice.a[i] * slice.b[j];
        }
}

__device__ void store_patch(float* c, int M, int N, const float (&sums)[TM][TN]) {
    #pragma unroll
    for (int i = 0; i < TM; ++i)
        #pragma unroll
        for (int j = 0; j < TN; j += 4) {
            int row = blockIdx.y * BM + patch_row(i);
            int col = blockIdx.x * BN + patch_col(j);
            __align__(16) float four[4];
            for (int n = 0; n < 4; ++n) four[n] = sums[i][j + n] + 0.0f;    // a copy
            if (ALIGNED) {
                if (row < M && col < N) copy4(&c[row * N + col], four);
            } else for (int n = 0; n < 4; ++n)
                if (row < M && col + n < N) c[row * N + col + n] = four[n];
        }
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
matmul(const float* a_data, const float* b_data, float* c, int M, int N, int K) {
    __shared__ Tiles tiles[2];
    Matrix a{a_data, M, K}, b{b_data, K, N};
    Share share;
    Slice slices[2];
    float sums[TM][TN] = {};

    // The last tiles end at K, so the ragged ones come first, before the loop.
    int last = K - BK, first = last - (K - 1) / BK * BK;
    fetch<true>(share, a, b, first);
    stash(tiles[0], share);
    fetch<!ALIGNED>(share, a, b, min(first + BK, last));
    __syncthreads();
    read_slice(slices[0], tiles[0], 0);

    for (int k0 = first, side = 0; k0 < K; k0 += BK) {
        #pragma unroll
        for (int k = 0; k < BK; ++k) {
            if (k == 6) {               // fill the other side, and ask for more
                stash(tiles[side ^ 1], share);
                fetch<!ALIGNED>(share, a, b, min(k0 + 2 * BK, last));
            }
            if (k == BK - 1) {          // the next slice is on the other side
                side ^= 1;
                __syncthreads();
            }
            read_slice(slices[(k + 1) % 2], tiles[side], (k + 1) % BK);
            add_outer_product(sums, slices[k % 2]);
        }
    }
    store_patch(c, M, N, sums);
}
