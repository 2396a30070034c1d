"""Pieces of answers to the three exercises whose ids and signatures are fixed."""

import functools

from warplab.exercises.checker import Checker
from warplab.exercises.folder import find

HEADS = {
    "vector-add": "vector_add(const float* a, const float* b, float* c, int n)",
    "block-sum": "block_sum(const float* in, float* out, int n)",
    "transpose": "transpose(const float* in, float* out, int rows, int cols)",
}
INDEX = "int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;"
LOAD = f"{INDEX} __shared__ float s[256]; s[t] = i < n ? in[i] : 0; __syncthreads();"
TREE = "for (int k = 128; k; k /= 2) { if (t < k) s[t] += s[t + k]; __syncthreads(); }"
STORE = "if (t == 0) out[blockIdx.x] = s[0];"
DOWN_TO_64 = "for (int k = 128; k > 32; k /= 2) { if (t < k) s[t] += s[t + k]; __syncthreads(); }"
TILE = "int x = threadIdx.x, r = blockIdx.y * 32, c = blockIdx.x * 32;"
ROWS = "for (int y = threadIdx.y; y < 32; y += 8)"
READ = f"{ROWS} if (r + y < rows && c + x < cols) s[y][x] = in[(r + y) * cols + c + x];"
WRITE = f"{ROWS} if (c + y < cols && r + x < rows) out[(c + y) * rows + r + x] = s[x][y];"
PADDED = f"{TILE} __shared__ float s[32][33];"


@functools.cache
def checker(name, hidden):
    return Checker(find(name), hidden=hidden)


def answer(name, body, top=""):
    lines = body.replace("; ", ";\n")
    return f'{top}\nextern "C" __global__ void {HEADS[name]} {{\n{lines}\n}}'


def verdict_of(name, body, top="", hidden=False):
    return checker(name, hidden).check(answer(name, body, top))
