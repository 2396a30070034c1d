"""Is there a race, and between which lines?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question

CHAPTER, TOPIC = 8, "races"

BARRIER = "__syncthreads();"


def draw(random: Random) -> Question:
    threads, distance = random.choice([64, 96, 128, 256]), random.randint(1, 40)
    other = "(t + d) % blockDim.x"
    steps = random.choice(
        [
            ["s[t] = a[t];", f"float x = s[{other}];", "s[t] = 2 * x;", "a[t] = s[t];"],
            [f"s[{other}] = a[t];", "float x = s[t];", f"a[t] = x * s[{other}];", "s[t] = 0;"],
            ["s[t] = a[t];", "float x = s[t];", f"x += s[{other}];", "a[t] = x;"],
        ]
    )
    # Two of the three gaps have a barrier, so there is one race at most.
    bare = random.randrange(3)
    body = [line for gap, step in enumerate(steps) for line in ([step] if gap in (bare, 3) else [step, BARRIER])]
    head = ["__global__ void k(float* a, int d) {", "__shared__ float s[256];", "int t = threadIdx.x;"]
    example = Example("\n    ".join(head + body) + "\n}", 1, threads, {"a": floats(threads), "d": distance})
    prompt = "Is there a race? If so, between which two lines?"
    if not example.trace.races:
        above, below = example.line_with(steps[bare]), example.line_with(steps[bare + 1])
        reason = (
            f"Only lines {above} and {below} have no barrier between them, and there no thread writes an element that "
            "another uses."
        )
        return Question(example, prompt, "No", reason)
    (race,) = example.trace.races
    first, second = sorted((race.first, race.second), key=lambda access: access.line or 0)
    does = {"load": "reads", "store": "writes"}
    return Question(
        example,
        prompt,
        f"Yes: lines {first.line} and {second.line}",
        f"Thread {first.thread} {does[first.kind]} `s[{first.index}]` on line {first.line}, and thread {second.thread} "
        f"{does[second.kind]} it on line {second.line}. With no barrier between the lines, either may come first.",
    )
