"""What does a lane hold after two shuffles?"""

from random import Random

import numpy as np

from warplab.classroom.quiz.example import Example
from warplab.classroom.quiz.question import Question
from warplab.hardware import WARP_SIZE

CHAPTER, TOPIC = 9, "reduction"


def draw(random: Random) -> Question:
    shuffle, (first, second) = random.choice(["down", "up", "xor"]), random.sample([1, 2, 4, 8, 16], 2)
    source = f"""
        __global__ void k(int* out, int d1, int d2) {{
            int v = threadIdx.x;
            v += __shfl_{shuffle}_sync(0xffffffff, v, d1);
            v += __shfl_{shuffle}_sync(0xffffffff, v, d2);
            out[threadIdx.x] = v;
        }}"""
    example = Example(source, 1, 32, {"out": np.zeros(32, np.int32), "d1": first, "d2": second})
    lane = random.randrange(WARP_SIZE)

    def source_of(lane: int, distance: int) -> int:
        other = {"down": lane + distance, "up": lane - distance, "xor": lane ^ distance}[shuffle]
        return other if 0 <= other < WARP_SIZE else lane

    partner, result = source_of(lane, second), int(example.output("out")[lane])
    terms = [lane, source_of(lane, first), partner, source_of(partner, first)]
    edge = " A lane whose source lies outside the warp gets its own value." * (len(set(terms)) < len(terms))
    return Question(
        example,
        f"What is in `out[{lane}]` at the end?",
        str(result),
        f"On line 3, lane {lane} adds the value of lane {terms[1]}. On line 4 it adds the new value of lane {partner}, "
        f"which had added that of lane {terms[3]}. So it holds {' + '.join(map(str, terms))} = {result}.{edge}",
    )
