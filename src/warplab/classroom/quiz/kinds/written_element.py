"""Which element does one thread write?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question

CHAPTER, TOPIC = 1, "indexing"

INDICES = {
    "2 * i + offset": "2 × {i} + {offset}",
    "offset + 3 * i": "{offset} + 3 × {i}",
    "offset - i": "{offset} - {i}",
}


def draw(random: Random) -> Question:
    blocks, threads, index = random.randint(3, 6), random.choice([4, 8, 16]), random.choice(list(INDICES))
    offset = random.randint(1, 9) + (blocks * threads if "-" in index else 0)
    source = f"""
        __global__ void k(float* out, int offset) {{
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            out[{index}] = 1;
        }}"""
    example = Example(source, blocks, threads, {"out": floats(300), "offset": offset})
    block, thread = random.randrange(1, blocks), random.randrange(threads)
    (element,) = example.elements("store", "out", block, [thread])
    i = block * threads + thread
    return Question(
        example,
        f"Which element of `out` does thread {thread} of block {block} write?",
        f"`out[{element}]`",
        f"Its `i` is {block} × {threads} + {thread} = {i}, so the index is "
        f"{INDICES[index].format(i=i, offset=offset)} = {element}.",
    )
