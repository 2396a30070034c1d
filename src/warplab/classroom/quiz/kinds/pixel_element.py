"""Which element of a flat image does a thread of a 2-D launch write?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question

CHAPTER, TOPIC = 2, "indexing"

SOURCE = """
    __global__ void k(float* image, int pitch) {
        int col = blockIdx.x * blockDim.x + threadIdx.x;
        int row = blockIdx.y * blockDim.y + threadIdx.y;
        image[row * pitch + col] = 1;
    }"""


def draw(random: Random) -> Question:
    across, down = random.randint(2, 4), random.randint(2, 3)
    width, height = random.choice([(4, 2), (8, 2), (8, 4), (2, 4), (4, 3)])
    pitch = across * width + random.choice([0, 2, 4])
    example = Example(SOURCE, (across, down), (width, height), {"image": floats(down * height * pitch), "pitch": pitch})
    bx, by, x, y = (
        random.randrange(1, across),
        random.randrange(1, down),
        random.randrange(width),
        random.randrange(height),
    )
    (element,) = example.elements("store", "image", by * across + bx, [y * width + x])
    row, col = by * height + y, bx * width + x
    return Question(
        example,
        f"Which element of `image` does thread (x = {x}, y = {y}) of block (x = {bx}, y = {by}) write?",
        f"`image[{element}]`",
        f"`col` is {bx} × {width} + {x} = {col}, and `row` is {by} × {height} + {y} = {row}. "
        f"The index is {row} × {pitch} + {col} = {element}.",
    )
