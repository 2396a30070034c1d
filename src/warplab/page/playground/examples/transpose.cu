// A column of the tile lies in one bank. Make its rows TILE + 1 long.
#define TILE 32
#define ROWS 8

__global__ void transpose(const float* in, float* out, int n) {
    __shared__ float tile[TILE][TILE];
    int x = threadIdx.x;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int y = threadIdx.y; y < TILE; y += ROWS) {
        tile[y][x] = in[(top + y) * n + left + x];
    }
    __syncthreads();
    for (int y = threadIdx.y; y < TILE; y += ROWS) {
        out[(left + y) * n + top + x] = tile[x][y];
    }
}
