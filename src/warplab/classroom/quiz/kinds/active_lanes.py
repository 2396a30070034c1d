"""Which lanes of a warp run one side of a branch?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question, numbers
from warplab.hardware import WARP_SIZE

CHAPTER, TOPIC = 5, "divergence"

SOURCE = """
    __global__ void k(float* a, float* b, int run) {
        int t = threadIdx.x;
        if ((t / run) % 2 == 0) {
            a[t] = 1;
        } else {
            b[t] = 1;
        }
    }"""


def draw(random: Random) -> Question:
    run, warp, array = random.choice([7, 9, 10, 11, 12, 13, 14, 18, 20, 24]), random.randint(1, 3), random.choice("ab")
    example = Example(SOURCE, 1, 128, {"a": floats(128), "b": floats(128), "run": run})
    first = warp * WARP_SIZE
    threads = [visit.thread for visit in example.visits("store", array, threads=range(first, first + WARP_SIZE))]
    return Question(
        example,
        f"Which lanes of warp {warp} are active on line {example.line_with(f'{array}[t]')}? Both count from 0.",
        f"Lanes {numbers(thread - first for thread in threads)}",
        f"Warp {warp} is threads {first} to {first + WARP_SIZE - 1}. Of these, `t / run` is "
        f"{'even' if array == 'a' else 'odd'} for {numbers(threads)}. Take away {first} for the lanes.",
    )
