"""Which warp and lane of a 2-D block writes an element?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question
from warplab.hardware import WARP_SIZE

CHAPTER, TOPIC = 4, "warps"

SOURCE = """
    __global__ void k(float* out) {
        out[threadIdx.x * blockDim.y + threadIdx.y] = 1;
    }"""


def draw(random: Random) -> Question:
    width, height = random.choice([6, 10, 12, 16, 20, 24]), random.choice([7, 8, 9, 10])
    example = Example(SOURCE, 1, (width, height), {"out": floats(width * height)})
    visit = random.choice(example.visits("store", "out", threads=range(WARP_SIZE, width * height)))
    (warp, lane), (x, y) = divmod(visit.thread, WARP_SIZE), divmod(visit.index, height)
    return Question(
        example,
        f"Which warp writes `out[{visit.index}]`, and which of its lanes? Both count from 0.",
        f"Warp {warp}, lane {lane}",
        f"{x} × {height} + {y} = {visit.index}, so the thread has x = {x} and y = {y}. "
        "Warps are cut with x fastest, which "
        f"makes it thread {y} × {width} + {x} = {visit.thread} of the block, and {warp} × 32 + {lane} = "
        f"{visit.thread}.",
    )
