"""Which elements does one thread of a grid-stride loop write?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question, numbers

CHAPTER, TOPIC = 2, "indexing"

SOURCE = """
    __global__ void k(float* out, int n) {
        int first = blockIdx.x * blockDim.x + threadIdx.x;
        for (int i = first; i < n; i += gridDim.x * blockDim.x) {
            out[i] = 1;
        }
    }"""


def draw(random: Random) -> Question:
    blocks, threads = random.randint(2, 5), random.choice([4, 8, 16])
    stride = blocks * threads
    n = random.randint(2 * stride + 1, 5 * stride - 1)
    example = Example(SOURCE, blocks, threads, {"out": floats(n), "n": n})
    block, thread = random.randrange(1, blocks), random.randrange(threads)
    written = example.elements("store", "out", block, [thread])
    return Question(
        example,
        f"Which elements of `out` does thread {thread} of block {block} write? List them all.",
        numbers(written),
        f"It starts at {block} × {threads} + {thread} = {written[0]}, and steps by {blocks} × {threads} = "
        f"{written[1] - written[0]}. "
        f"The next would be {written[-1]} + {stride} = {written[-1] + stride}, which is not below {n}.",
    )
