"""How many warps diverge at a branch?"""

from collections import Counter
from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question, numbers
from warplab.english import listing
from warplab.hardware import WARP_SIZE

CHAPTER, TOPIC = 5, "divergence"

SOURCE = """
    __global__ void k(float* out, int period, int part) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i % period < part) {
            out[i] = 1;
        }
    }"""


def draw(random: Random) -> Question:
    blocks, period = random.randint(3, 4), random.choice([64, 80, 96, 112, 128])
    part = random.choice([16, 24, 32, 40, 48, 56])
    example = Example(SOURCE, blocks, 64, {"out": floats(blocks * 64), "period": period, "part": part})
    taking = [index for block in range(blocks) for index in example.elements("store", "out", block)]
    split = [warp for warp, lanes in Counter(index // WARP_SIZE for index in taking).items() if lanes < WARP_SIZE]
    ranges = listing([f"{warp * WARP_SIZE} to {warp * WARP_SIZE + WARP_SIZE - 1}" for warp in split] or [""])
    return Question(
        example,
        "How many of the launch's warps diverge at line 3?",
        str(example.count("divergent_branches", 3)),
        f"The condition holds where `i` is {numbers(taking)}. "
        "A warp diverges if it holds for only some of its 32 threads. "
        + (f"That is so where `i` is {ranges}." if split else "Here every run starts and ends at a warp's edge."),
    )
