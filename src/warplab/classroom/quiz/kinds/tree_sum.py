"""What does a tree reduction give in a block whose size is no power of two?"""

from collections import Counter
from random import Random

import numpy as np

from warplab.classroom.quiz.example import Example
from warplab.classroom.quiz.question import Question
from warplab.english import listing

CHAPTER, TOPIC = 9, "reduction"

SOURCE = """
    __global__ void k(int* out, int value) {
        __shared__ int s[256];
        int t = threadIdx.x;
        s[t] = value;
        for (int active = blockDim.x / 2; active > 0; active /= 2) {
            __syncthreads();
            if (t < active) s[t] += s[t + active];
        }
        if (t == 0) out[0] = s[0];
    }"""


def draw(random: Random) -> Question:
    threads, value = random.choice([20, 24, 28, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224]), random.randint(2, 9)
    example = Example(SOURCE, 1, threads, {"out": np.zeros(1, np.int32), "value": value})
    _, *active = Counter(visit.request for visit in example.visits("store", "s")).values()
    total, barriers = int(example.output("out")[0]), example.count("barriers", 6)
    lost = f" The true sum is {threads} × {value} = {threads * value}: halving an odd number leaves an element out."
    return Question(
        example,
        "How many times does the block pass the barrier? What is in `out[0]` at the end?",
        f"{barriers} times; {total}",
        f"`active` is {listing([str(count) for count in active])} in turn. Each step doubles `s[0]`, so it ends as "
        f"{2**barriers} × {value} = {total}.{lost * (total != threads * value)}",
    )
