"""Does a chunk's launch write into the next chunk?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question, numbers

CHAPTER, TOPIC = 10, "streams"


def draw(random: Random) -> Question:
    size, chunk, threads = random.choice([40, 50, 60, 70, 90, 100]), random.randint(1, 2), random.choice([16, 32, 64])
    guard = random.choice(["i < size", "i <= size", "first + i < n"])
    source = f"""
        __global__ void k(float* data, int first, int size, int n) {{
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if ({guard}) {{
                data[first + i] *= 2;
            }}
        }}"""
    blocks, first, n = -(-size // threads), chunk * size, 4 * size
    example = Example(source, blocks, threads, {"data": floats(n), "first": first, "size": size, "n": n})
    written = [index for block in range(blocks) for index in example.elements("store", "data", block)]
    shared = [index for index in written if index >= first + size]
    return Question(
        example,
        f"Meanwhile another stream copies in the next chunk, which starts at `data[{first + size}]`. "
        "Which elements, if any, does this launch write in that chunk?",
        numbers(shared).capitalize(),
        f"The launch has {blocks} × {threads} = {blocks * threads} threads, and the guard lets {len(written)} through. "
        f"They write from {first} to "
        f"{first} + {len(written) - 1} = {written[-1]}. "
        + ("Nothing orders those writes with the other stream's copy." if shared else "That is inside its own chunk."),
    )
