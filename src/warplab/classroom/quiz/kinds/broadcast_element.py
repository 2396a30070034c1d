"""Which element of a broadcast operand does a thread read?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question

CHAPTER, TOPIC = 3, "indexing"

SOURCE = """
    __global__ void k(const float* b, float* out, int cols, int row_stride, int col_stride) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        int row = i / cols, col = i % cols;
        out[i] += b[row * row_stride + col * col_stride];
    }"""


def draw(random: Random) -> Question:
    rows, cols = random.choice([4, 8]), random.choice([6, 10, 12, 14])
    row_stride, col_stride, size, shape = random.choice(
        [
            (0, 1, cols, "A row stride of 0 gives every row the same values."),
            (1, 0, rows, "A column stride of 0 gives a whole row one value."),
            (1, rows, rows * cols, "These strides read a matrix that is stored by columns."),
        ]
    )
    strides = {"row_stride": row_stride, "col_stride": col_stride}
    example = Example(
        SOURCE, rows * cols // 8, 8, {"b": floats(size), "out": floats(rows * cols), "cols": cols, **strides}
    )
    i = random.randrange(cols + 2, rows * cols)
    (block, thread), (row, col) = divmod(i, 8), divmod(i, cols)
    (element,) = example.elements("load", "b", block, [thread])
    return Question(
        example,
        f"Which element of `b` does thread {thread} of block {block} read?",
        f"`b[{element}]`",
        f"Its `i` is {block} × 8 + {thread} = {i}, which is in row {row} and column {col}. "
        f"The index is {row} × {row_stride} + {col} × {col_stride} = {element}. {shape}",
    )
