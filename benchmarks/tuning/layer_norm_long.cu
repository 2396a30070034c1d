// Layer norm for rows too long for the registers: a block reads its row three times.
#include "rows.cuh"

extern "C" __global__ void __launch_bounds__(TEAM)
layer_norm_long(const float* __restrict__ in, const float* __restrict__ weight,
                const float* __restrict__ bias, float* __restrict__ out,
                int rows, int cols, float epsilon) {
    in += (long long)blockIdx.x * cols;
    out += (long long)blockIdx.x * cols;

    float sum = 0.0f;
    #pragma unroll PACKS
    for (int col = column(0); col < cols; col += TEAM * WIDTH)
        for (float x : load(in + col).at) sum += x;
    float mean = across_team<0>(sum, Sum()) / cols;

    float squares = 0.0f;
    #pragma unroll PACKS
    for (int col = column(0); col < cols; col += TEAM * WIDTH)
        for (float x : load(in + col).at) squares += (x - mean) * (x - mean);
    float scale = rsqrtf(across_team<1>(squares, Sum()) / cols + epsilon);

    for (int col = column(0); col < cols; col += TEAM * WIDTH) {
        Pack x = load(in + col), w = load(weight + col), b = load(bias + col);
        for (int n = 0; n < WIDTH; ++n)
            x.at[n] = (x.at[n] - mean) * scale * w.at[n] + b.at[n];
        store(out + col, x);
    }
}
