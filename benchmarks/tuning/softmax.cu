// The softmax of each row. A row is read once, waits in registers, and is written once.
#include "rows.cuh"

extern "C" __global__ void __launch_bounds__(TEAM * TEAMS)
softmax(const float* __restrict__ in, float* __restrict__ out, int rows, int cols) {
    long long row = (long long)blockIdx.x * TEAMS + threadIdx.y;
    if (row >= rows) return;        // a whole team at once
    in += row * cols;
    out += row * cols;

    // Past the row's end lies minus infinity, whose exponential adds nothing.
    const float NOTHING = -__int_as_float(0x7f800000);
    Pack packs[PACKS];
    #pragma unroll
    for (int p = 0; p < PACKS; ++p) {
        for (float& x : packs[p].at) x = NOTHING;
        if (inside(p, cols)) packs[p] = load(in + column(p));
    }

    float largest = NOTHING;
    #pragma unroll
    for (int p = 0; p < PACKS; ++p)
        for (float x : packs[p].at) largest = fmaxf(largest, x);
    largest = across_team<0>(largest, Max());

    float sum = 0.0f;
    #pragma unroll
    for (int p = 0; p < PACKS; ++p)
        for (float& x : packs[p].at) {
            x = __expf(x - largest);
            sum += x;
        }
    float scale = 1.0f / across_team<1>(sum, Sum());

    #pragma unroll
    for (int p = 0; p < PACKS; ++p) {
        for (float& x : packs[p].at) x *= scale;
        if (inside(p, cols)) store(out + column(p), packs[p]);
    }
}
