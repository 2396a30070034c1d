// What the half matmul and attention share: swizzled tiles, ldmatrix and mma.sync.
// A T4 runs all of it. From Ampere on, the copies are asynchronous and the mma is deeper.
#include <cuda_fp16.h>

// A tile's row is 64 halves: 8 chunks of 16 bytes, which span the 32 banks. ldmatrix
// reads the same chunk of 8 rows, so each of the 8 keeps it in another place.
template <int ROWS>
struct Tile {
    uint4 chunks[ROWS][8];
    // The pattern repeats, so a multiple of 8 rows further down is a plain offset.
    __device__ uint4* at(unsigned row, unsigned chunk, int further = 0) {
        return &chunks[row][chunk ^ row % 8] + 8 * further;
    }
};

__device__ unsigned shared_address(const void* p) { return __cvta_generic_to_shared(p); }

// Starts to copy 8 halves. If they are not inside the matrix, it writes zeros instead.
__device__ void start_copy(uint4* to, const half* from, bool inside) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 :: "r"(shared_address(to)), "l"(from), "r"(inside ? 16 : 0) : "memory");
#else
    *to = inside ? *reinterpret_cast<const uint4*>(from) : uint4{};
#endif
}

// Makes a group of the copies that this thread has started since the last.
__device__ void commit_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all of this thread's groups but the newest PENDING.
template <int PENDING>
__device__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" :: "n"(PENDING) : "memory");
#endif
}

// A lane's part of 16 by 16 halves: a pair of them from each 8 by 8 quarter.
struct Fragment { unsigned pairs[4]; };

// Lanes 0 to 7 name the rows of the first quarter, 8 to 15 of the second, and so on.
template <bool TRANSPOSE>
__device__ Fragment ldmatrix(const uint4* row) {
    unsigned a, b, c, d, address = shared_address(row);
    if (TRANSPOSE)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(address) : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(address) : "memory");
    return {a, b, c, d};
}

// The three below load the 16 by 16 piece (down, across) of a tile, counted in pieces.
// The left factor, from a tile whose rows run along k.
template <int ROWS>
__device__ Fragment load_left(Tile<ROWS>& tile, int down, int across) {
    unsigned lane = threadIdx.x % 32;
    return ldmatrix<false>(tile.at(lane % 16, 2 * across + lane / 16, 16 * down));
}

// The right factor, from a tile whose rows run along k: one that holds it transposed.
template <int ROWS>
__device__ Fragment load_right(Tile<ROWS>& tile, int down, int across) {
    unsigned lane = threadIdx.x % 32;
    unsigned row = lane / 16 * 8 + lane % 8;
    return ldmatrix<false>(tile.at(row, 2 * across + lane / 8 % 2, 16 * down));
}

// The right factor, from a tile with a row for each k.
template <int ROWS>
__device__ Fragment load_right_turned(Tile<ROWS>& tile, int down, int across) {
    unsigned lane = threadIdx.x % 32;
    return ldmatrix<true>(tile.at(lane % 16, 2 * across + lane / 16, 16 * down));
}

// A lane's part of 16 by 16 float sums. Sum n lies at sum_row(n), sum_col(n).
struct Sums { float at[8]; };
__device__ int sum_row(int n) { return threadIdx.x % 32 / 4 + n / 2 % 2 * 8; }
__device__ int sum_col(int n) { return threadIdx.x % 4 * 2 + n % 2 + n / 4 * 8; }

// sums += left @ right. An mma gives 8 columns, and on a T4 is only 8 deep.
__device__ void multiply_add(Sums& sums, const Fragment& left, const Fragment& right) {
    for (int side = 0; side < 2; ++side) {
        float* d = &sums.at[4 * side];
        const unsigned *a = left.pairs, *b = &right.pairs[2 * side];
#if __CUDA_ARCH__ >= 800
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
            "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#else
        for (int k = 0; k < 2; ++k)
            asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(b[k]));
#endif
    }
}

// Two floats as a pair of halves, in one register.
__device__ unsigned pair_of(float low, float high) {
    half2 pair = __floats2half2_rn(low, high);
    return *reinterpret_cast<unsigned*>(&pair);
}
