"""How often does a tiled matrix multiplication load each number?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question

CHAPTER, TOPIC = 12, "tiling"


def draw(random: Random) -> Question:
    tile, tiles = random.choice([2, 4, 8]), random.randint(2, 6)
    source = f"""
        __global__ void k(const float* a, const float* b, float* c, int n) {{
            __shared__ float sa[{tile}][{tile}], sb[{tile}][{tile}];
            int x = threadIdx.x, col = blockIdx.x * {tile} + x;
            int y = threadIdx.y, row = blockIdx.y * {tile} + y;
            float sum = 0;
            for (int p = 0; p < n; p += {tile}) {{
                sa[y][x] = a[row * n + p + x];
                sb[y][x] = b[(p + y) * n + col];
                __syncthreads();
                for (int j = 0; j < {tile}; ++j) sum += sa[y][j] * sb[j][x];
                __syncthreads();
            }}
            c[row * n + col] = sum;
        }}"""
    n = tile * tiles
    example = Example(
        source, (tiles, tiles), (tile, tile), {"a": floats(n * n), "b": floats(n * n), "c": floats(n * n), "n": n}
    )
    name, row, col = random.choice("ab"), random.randrange(n), random.randrange(n)
    readers = [block for block in range(tiles**2) if row * n + col in example.elements("load", name, block)]
    axis, shared = ("y", readers[0] // tiles) if name == "a" else ("x", readers[0] % tiles)
    on_chip = len(example.elements("load", f"s{name}", threads=[0]))
    return Question(
        example,
        f"How many blocks load `{name}[{row * n + col}]` from global memory, and what do they have in common? "
        f"How many reads of `s{name}` does one thread make in all?",
        f"{len(readers)}, with `blockIdx.{axis}` = {shared}; {on_chip} reads",
        f"The element is in row {row} and column {col}. Every block that computes part of that "
        f"{'row' if name == 'a' else 'column'} of `c` loads it once, and there are {n} / {tile} = {len(readers)} of "
        "them. "
        f"A thread reads {tile} values in each of {tiles} phases: {tile} × {tiles} = {on_chip}.",
    )
