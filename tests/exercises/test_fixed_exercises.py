"""The three exercises whose ids and signatures are fixed, against answers in styles that their folders do not hold."""

import pytest

from warplab.exercises.display import to_text
from warplab.exercises.folder import find

from .answers import DOWN_TO_64, HEADS, INDEX, LOAD, PADDED, READ, ROWS, STORE, TILE, TREE, WRITE, verdict_of

RIGHT = {
    "float4 with a tail": (
        "vector-add",
        f"""{INDEX} if (4 * i + 3 < n) {{
            float4 p = ((const float4*)a)[i], q = ((const float4*)b)[i];
            ((float4*)c)[i] = make_float4(p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w);
        }} else for (int k = 4 * i; k < n; ++k) c[k] = a[k] + b[k];""",
    ),
    "two steps, with intrinsics": (
        "vector-add",
        f"{INDEX} if (i >= n) return; c[i] = __ldg(a + i); c[i] = __fmaf_rn(1.0f, b[i], c[i]);",
    ),
    "a clamped index writes the same value twice": (
        "vector-add",
        f'{INDEX} i = min(i, n - 1); c[i] = (double)a[i] + b[i]; if (t == 0) printf("%d\\n", i);',
    ),
    "interleaved pairs": (
        "block-sum",
        f"{LOAD} for (int k = 1; k < blockDim.x; k *= 2) {{ if (t % (2 * k) == 0) s[t] += s[t + k]; __syncthreads(); }}"
        + STORE,
    ),
    "a last warp with __syncwarp": (
        "block-sum",
        f"""{LOAD} {DOWN_TO_64} if (t < 32) for (int k = 32; k; k /= 2) {{
            float v = s[t] + s[t + k]; __syncwarp(); s[t] = v; __syncwarp(); }} {STORE}""",
    ),
    "two rounds of shuffles": (
        "block-sum",
        f"""{INDEX} __shared__ float w[32]; float v = i < n ? in[i] : 0;
        for (int k = 16; k; k /= 2) v += __shfl_down_sync(~0u, v, k);
        if (t % warpSize == 0) w[t / warpSize] = v; __syncthreads();
        if (t < 8) {{ v = w[t]; for (int k = 4; k; k /= 2) v += __shfl_down_sync(0xff, v, k); }}
        if (t == 0) out[blockIdx.x] = v;""",
    ),
    "a shared atomic": (
        "block-sum",
        f"{INDEX} __shared__ float s[1]; if (!t) s[0] = 0; __syncthreads(); if (i < n) atomicAdd(s, in[i]);"
        f"__syncthreads(); {STORE}",
    ),
    "a guarded tree with no padding": (
        "block-sum",
        f"""{INDEX} __shared__ float s[256]; if (i < n) s[t] = in[i];
        for (int k = 128; k; k >>= 1) {{ __syncthreads(); if (t < k && i + k < n) s[t] += s[t + k]; }} {STORE}""",
    ),
    "every thread stores the sum": ("block-sum", f"{LOAD} {TREE} out[blockIdx.x] = s[0];"),
    "padding of three": ("transpose", f"{TILE} __shared__ float s[32][35]; {READ} __syncthreads(); {WRITE}"),
    "rows rotated": (
        "transpose",
        f"{TILE} __shared__ float s[32][32]; {READ} __syncthreads(); {WRITE}".replace(
            "s[y][x]", "s[y][(x + y) % 32]"
        ).replace("s[x][y]", "s[x][(x + y) % 32]"),
    ),
    "blocks take tiles in another order": (
        "transpose",
        f"""int x = threadIdx.x, b = blockIdx.y * gridDim.x + blockIdx.x;
        int r = b % gridDim.y * 32, c = b / gridDim.y * 32;
        __shared__ float s[32][33]; {READ} __syncthreads(); {WRITE}""",
    ),
    "the whole tile is copied out, written or not": (
        "transpose",
        f"""{PADDED} {READ} __syncthreads();
        {ROWS} {{ float v = s[x][y]; if (c + y < cols && r + x < rows) out[(c + y) * rows + r + x] = v; }}""",
    ),
    "no shared memory: a thread writes two float4": (
        "transpose",
        f"""{TILE} if (threadIdx.y >= 4 || c + x >= cols) return; r += 8 * threadIdx.y;
        if (rows % 32 || cols % 32) {{
            for (int k = r; k < min(r + 8, rows); ++k) out[(c + x) * rows + k] = in[k * cols + c + x];
            return;
        }}
        int col = c + x / 2, top = r + x % 2 * 4;
        for (int half = 0; half < 32; half += 16) {{
            const float* p = in + top * cols + col + half;
            *(float4*)(out + (col + half) * rows + top) = make_float4(p[0], p[cols], p[2 * cols], p[3 * cols]);
        }}""",
    ),
}

WRONG = {
    "the last element is left out": ("vector-add", f"{INDEX} if (i < n - 1) c[i] = a[i] + b[i];", "correct"),
    "a guard on the store alone": ("vector-add", f"{INDEX} float v = a[i] + b[i]; if (i < n) c[i] = v;", "safe"),
    "a sum kept in an int": ("vector-add", f"{INDEX} if (i < n) {{ int v = a[i] + b[i]; c[i] = v; }}", "correct"),
    "right for positive values": ("vector-add", f"{INDEX} if (i < n) c[i] = fabsf(a[i] + b[i]);", "correct"),
    "an input as scratch": ("vector-add", f"{INDEX} if (i < n) c[i] = ((float*)a)[i] += b[i];", "correct"),
    "a guard in the last block alone": (
        "vector-add",
        f"{INDEX} if (blockIdx.x + 1 < gridDim.x || i < n) c[i] = a[i] + b[i];",
        "out-of-bounds",
    ),
    "every block adds everything": (
        "vector-add",
        "for (int i = threadIdx.x; i < n; i += blockDim.x) { c[i] = a[i]; c[i] += b[i]; }",
        "race",
    ),
    "a volatile last warp": (
        "block-sum",
        f"{LOAD} {DOWN_TO_64} volatile float* v = s; if (t < 32) for (int k = 32; k; k /= 2) v[t] += v[t + k]; {STORE}",
        "race",
    ),
    "a barrier inside the guard": (
        "block-sum",
        f"{LOAD} for (int k = 128; k; k /= 2) if (t < k) {{ s[t] += s[t + k]; __syncthreads(); }} {STORE}",
        "safe",
    ),
    "a full last block counts as empty": (
        "block-sum",
        f"""{INDEX} int m = blockIdx.x + 1 == gridDim.x ? n % 256 : 256;
        __shared__ float s[256]; s[t] = t < m ? in[i] : 0; __syncthreads(); {TREE} {STORE}""",
        "correct",
    ),
    "cleared with no barrier": (
        "block-sum",
        f"{INDEX} if (!t) out[blockIdx.x] = 0; if (i < n) atomicAdd(out + blockIdx.x, in[i]);",
        "race",
    ),
    "every block stores to out[0]": ("block-sum", f"{LOAD} {TREE} if (!t) out[0] = s[0];", "correct"),
    "padding of two": (
        "transpose",
        f"{TILE} __shared__ float s[32][34]; {READ} __syncthreads(); {WRITE}",
        "shared_bank_conflicts",
    ),
    "the padding is on the wrong axis": (
        "transpose",
        f"{TILE} __shared__ float s[33][32]; {READ} __syncthreads(); {WRITE}",
        "shared_bank_conflicts",
    ),
    "a tile that changes nothing": (
        "transpose",
        f"{PADDED} {READ} {ROWS} if (r + y < rows && c + x < cols) out[(c + x) * rows + r + y] = s[y][x];",
        "global_store_sectors",
    ),
    "a warp's barrier": ("transpose", f"{PADDED} {READ} __syncwarp(); {WRITE}", "race"),
    "the same guard twice": (
        "transpose",
        f"{PADDED} {READ} __syncthreads();" + WRITE.replace("c + y < cols && r + x", "c + x < cols && r + y"),
        "correct",
    ),
    "a copy": ("transpose", f"{TILE} {READ.replace('s[y][x]', 'out[(r + y) * cols + c + x]')}", "correct"),
}

LIBRARIES = {
    "cub": (
        "#include <cub/block/block_reduce.cuh>",
        """using Reduce = cub::BlockReduce<float, 256>; __shared__ Reduce::TempStorage storage;
        float sum = Reduce(storage).Sum(i < n ? in[i] : 0.0f); if (!t) out[blockIdx.x] = sum;""",
    ),
    "cooperative groups": (
        "#include <cooperative_groups.h>\n#include <cooperative_groups/reduce.h>\nnamespace cg = cooperative_groups;",
        """auto block = cg::this_thread_block(); auto warp = cg::tiled_partition<32>(block);
        if (!t) out[blockIdx.x] = 0; block.sync();
        float sum = cg::reduce(warp, i < n ? in[i] : 0.0f, cg::plus<float>());
        if (!warp.thread_rank()) atomicAdd(out + blockIdx.x, sum);""",
    ),
}


@pytest.mark.parametrize("name", HEADS)
def test_the_signature_is_the_promised_one(name):
    assert f'extern "C" __global__ void {HEADS[name]} {{' in find(name).starter


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_answer_passes_in_any_style(style):
    verdict = verdict_of(*RIGHT[style], hidden=True)
    assert verdict.passed, to_text(verdict)


@pytest.mark.parametrize("library", LIBRARIES)
def test_an_answer_may_use_cudas_libraries(library):
    top, body = LIBRARIES[library]
    verdict = verdict_of("block-sum", INDEX + body, top)
    assert verdict.passed, to_text(verdict)


@pytest.mark.parametrize("mistake", WRONG)
def test_a_wrong_answer_fails_a_public_launch(mistake):
    name, body, reason = WRONG[mistake]
    verdict = verdict_of(name, body)
    assert reason in verdict.reasons, to_text(verdict)
