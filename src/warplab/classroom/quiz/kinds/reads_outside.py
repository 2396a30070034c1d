"""Which reads fall outside an array?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question, numbers

CHAPTER, TOPIC = 1, "bounds"


def draw(random: Random) -> Question:
    blocks, reach, sign = random.randint(2, 5), random.randint(2, 4), random.choice("+-")
    n = blocks * 8 - random.randint(1, 6)
    guard, first, last = random.choice(
        [
            ("i < n", 0, n - 1),
            ("i < n - 1", 0, n - 2),
            ("i > 0 && i < n", 1, n - 1),
            (f"i < n - {reach}", 0, n - reach - 1),
        ]
    )
    source = f"""
        __global__ void k(const float* a, float* out, int n) {{
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if ({guard}) {{
                out[i] = a[i {sign} {reach}];
            }}
        }}"""
    example = Example(source, blocks, 8, {"a": floats(n), "out": floats(n), "n": n})
    read = [index for block in range(blocks) for index in example.elements("load", "a", block)]
    outside = [index for index in read if not 0 <= index < n]
    return Question(
        example,
        "Does any thread read outside `a`? If so, at which indices?",
        f"Yes: {numbers(outside)}" if outside else "No",
        f"The guard lets `i` run from {first} to {last}. So the reads run from {first} {sign} {reach} = {min(read)} to "
        f"{last} {sign} {reach} = {max(read)}, and `a` has the elements 0 to {n - 1}.",
    )
