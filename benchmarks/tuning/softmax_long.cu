// Online softmax, for rows too long for the registers: two reads and one write.
// A block takes a row, PACKS packs a thread at a time.
#include "rows.cuh"

constexpr int STRETCH = TEAM * PACKS * WIDTH;

extern "C" __global__ void __launch_bounds__(TEAM)
softmax_long(const float* __restrict__ in, float* __restrict__ out, int rows, int cols) {
    in += (long long)blockIdx.x * cols;
    out += (long long)blockIdx.x * cols;

    // The largest starts finite, since a masked entry less an infinite one would be NaN.
    const float NOTHING = -__int_as_float(0x7f800000);
    float largest = -3.402823466e38f, sum = 0.0f;
    for (int start = 0; start < cols; start += STRETCH) {
        Pack packs[PACKS];
        #pragma unroll
        for (int p = 0; p < PACKS; ++p) {
            for (float& x : packs[p].at) x = NOTHING;
            if (start + column(p) < cols) packs[p] = load(in + start + column(p));
        }
        float before = largest;
        #pragma unroll
        for (int p = 0; p < PACKS; ++p)
            for (float x : packs[p].at) largest = fmaxf(largest, x);
        sum *= __expf(before - largest);
        #pragma unroll
        for (int p = 0; p < PACKS; ++p)
            for (float x : packs[p].at) sum += __expf(x - largest);
    }
    float row_largest = across_team<0>(largest, Max());
    float scale = 1.0f / across_team<1>(sum * __expf(largest - row_largest), Sum());

    // Backwards, since the end of the row is the likeliest to be in the cache still.
    for (int start = (cols - 1) / STRETCH * STRETCH; start >= 0; start -= STRETCH) {
        Pack packs[PACKS] = {};
        #pragma unroll
        for (int p = 0; p < PACKS; ++p)
            if (start + column(p) < cols) packs[p] = load(in + start + column(p));
        #pragma unroll
        for (int p = 0; p < PACKS; ++p) {
            for (float& x : packs[p].at) x = __expf(x - row_largest) * scale;
            if (start + column(p) < cols) store(out + start + column(p), packs[p]);
        }
    }
}
