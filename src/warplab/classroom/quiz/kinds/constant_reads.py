"""How many turns does a warp take to read constant memory?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question, numbers
from warplab.hardware import WARP_SIZE

CHAPTER, TOPIC = 7, "memory"

SOURCE = """
    __constant__ float table[16];

    __global__ void k(float* out, int group, int entries) {
        int t = threadIdx.x;
        out[t] = table[(t / group) % entries];
    }"""


def draw(random: Random) -> Question:
    group, entries, warp = random.choice([3, 5, 6, 7, 10, 12, 20]), random.randint(4, 12), random.randint(1, 3)
    example = Example(SOURCE, 1, 128, {"out": floats(128), "group": group, "entries": entries})
    first, last = warp * WARP_SIZE, warp * WARP_SIZE + WARP_SIZE - 1
    read = set(example.elements("load", "table", threads=range(first, last + 1)))
    return Question(
        example,
        "Constant memory serves one address at a time. "
        f"How many turns does warp {warp} (counting from 0) take on line 5?",
        str(len(read)),
        f"Warp {warp} is threads {first} to {last}, so `t / group` runs from {first // group} to {last // group}. "
        f"Its remainders by {entries} are {numbers(read)}: a turn for each.",
    )
