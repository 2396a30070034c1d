// Layer norm of each row, with weight and bias. The row waits in registers, so the
// variance comes from the centred values, which loses no digits and costs no traffic.
#include "rows.cuh"

extern "C" __global__ void __launch_bounds__(TEAM * TEAMS)
layer_norm(const float* __restrict__ in, const float* __restrict__ weight,
           const float* __restrict__ bias, float* __restrict__ out,
           int rows, int cols, float epsilon) {
    long long row = (long long)blockIdx.x * TEAMS + threadIdx.y;
    if (row >= rows) return;        // a whole team at once
    in += row * cols;
    out += row * cols;

    Pack packs[PACKS] = {};
    #pragma unroll
    for (int p = 0; p < PACKS; ++p)
        if (inside(p, cols)) packs[p] = load(in + column(p));

    float sum = 0.0f;
    #pragma unroll
    for (int p = 0; p < PACKS; ++p)
        for (float x : packs[p].at) sum += x;
    float mean = across_team<0>(sum, Sum()) / cols;

    float squares = 0.0f;
    #pragma unroll
    for (int p = 0; p < PACKS; ++p)
        for (float& x : packs[p].at) {
            x -= mean;
            if (inside(p, cols)) squares += x * x;
        }
    float scale = rsqrtf(across_team<1>(squares, Sum()) / cols + epsilon);

    #pragma unroll
    for (int p = 0; p < PACKS; ++p)
        if (inside(p, cols)) {
            Pack w = load(weight + column(p)), b = load(bias + column(p)), result;
            for (int n = 0; n < WIDTH; ++n)
                result.at[n] = packs[p].at[n] * scale * w.at[n] + b.at[n];
            store(out + column(p), result);
        }
}
