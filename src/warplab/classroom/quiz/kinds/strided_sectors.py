"""How many sectors does a strided read fetch?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question

CHAPTER, TOPIC = 6, "coalescing"

SOURCE = """
    __global__ void k(const float* a, float* out, int first, int stride) {
        out[threadIdx.x] = a[first + threadIdx.x * stride];
    }"""


def draw(random: Random) -> Question:
    first, stride = random.randint(0, 23), random.choice([1, 2, 2, 3, 3, 4, 5, 6, 12])
    example = Example(SOURCE, 1, 32, {"a": floats(400), "out": floats(32), "first": first, "stride": stride})
    read, sectors = example.elements("load", "a"), example.count("global_load_sectors", 2)
    low, high = read[0] // 8, read[-1] // 8
    if stride > 8:
        reason = "The lanes are more than 8 floats apart, so each has a sector of its own."
    else:
        reason = (
            f"The lanes read from `a[{first}]`, in sector {low}, to element {first} + 31 × {stride} = {read[-1]}, in "
            "sector "
            f"{high}. The stride skips no sector, so there are {high} - {low} + 1 = {sectors}."
        )
    return Question(
        example,
        "How many 32-byte sectors of `a` does the warp fetch? `a` starts at the start of a sector.",
        str(sectors),
        f"A sector holds 8 floats. {reason}",
    )
