"""How many sectors does a warp of a 2-D block fetch from a matrix?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question, numbers
from warplab.english import plural
from warplab.hardware import WARP_SIZE

CHAPTER, TOPIC = 6, "coalescing"


def draw(random: Random) -> Question:
    width, pitch = random.choice([2, 4, 8, 16]), random.choice([32, 40, 48, 64])
    height, left = WARP_SIZE // width, random.choice([0, 3, 4, 6, 7, 8])
    row, col = random.choice([("x", "y"), ("y", "x")])
    source = f"""
        __global__ void k(const float* a, float* out, int pitch, int left) {{
            int row = threadIdx.{row}, col = left + threadIdx.{col};
            float value = a[row * pitch + col];
            out[threadIdx.y * blockDim.x + threadIdx.x] = value;
        }}"""
    example = Example(
        source, 1, (width, height), {"a": floats(16 * pitch), "out": floats(32), "pitch": pitch, "left": left}
    )
    places = [divmod(index, pitch) for index in example.elements("load", "a")]
    rows, cols = {row for row, _ in places}, {col for _, col in places}
    sectors, each = example.count("global_load_sectors", 3), len({col // 8 for col in cols})
    return Question(
        example,
        "The block is one warp. How many 32-byte sectors does it fetch on line 3? `a` starts at the start of a sector.",
        str(sectors),
        "A sector holds 8 floats, and every row starts a new one. "
        f"The warp reads columns {numbers(cols)} of {len(rows)} "
        f"rows. Those columns lie in {plural(each, 'sector')}, which makes {len(rows)} × {each} = {sectors}.",
    )
