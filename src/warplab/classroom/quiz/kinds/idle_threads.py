"""How many threads does a guard leave with nothing to do?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question

CHAPTER, TOPIC = 1, "indexing"

SOURCE = """
    __global__ void k(float* out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) {
            out[i] = 1;
        }
    }"""


def draw(random: Random) -> Question:
    blocks, threads = random.randint(3, 8), random.choice([32, 64, 128, 256])
    n = blocks * threads - random.randint(3, threads - 3)
    example = Example(SOURCE, blocks, threads, {"out": floats(n), "n": n})
    idle = example.trace.overview.idle_threads
    last = example.visits("store", "out", blocks - 1)[-1].thread
    return Question(
        example,
        "How many threads write nothing? "
        "What are `blockIdx.x` and `threadIdx.x` of the one that writes the last element?",
        f"{idle}; block {blocks - 1}, thread {last}",
        f"The guard stops {blocks} × {threads} - {n} = {idle} threads. "
        f"The last element is number {blocks - 1} × {threads} + {last} = {n - 1}.",
    )
