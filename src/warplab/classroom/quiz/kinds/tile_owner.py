"""Which thread holds an element of a blocked or striped tile?"""

from random import Random

from warplab.classroom.quiz.example import Example, floats
from warplab.classroom.quiz.question import Question, numbers

CHAPTER, TOPIC = 11, "layouts"

INDICES = {"blocked": "threadIdx.x * items + j", "striped": "j * blockDim.x + threadIdx.x"}


def draw(random: Random) -> Question:
    layout, threads, items = random.choice(list(INDICES)), random.choice([8, 16, 32]), random.randint(3, 7)
    source = f"""
        __global__ void k(float* tile, int items) {{
            for (int j = 0; j < items; ++j) {{
                tile[{INDICES[layout]}] *= 2;
            }}
        }}"""
    example = Example(source, 1, threads, {"tile": floats(threads * items), "items": items})
    visit = random.choice([visit for visit in example.visits("store", "tile") if visit.index > threads])
    thread, held = visit.thread, example.elements("store", "tile", threads=[visit.thread])
    slot = held.index(visit.index)
    sum_ = f"{thread} × {items} + {slot}" if layout == "blocked" else f"{slot} × {threads} + {thread}"
    return Question(
        example,
        f"Which thread writes `tile[{visit.index}]`, and with which `j`? Is the layout blocked or striped?",
        f"Thread {thread}, `j` = {slot}; {'blocked' if held[1] - held[0] == 1 else 'striped'}",
        f"{sum_} = {visit.index}. That thread holds {numbers(held)}: "
        + (
            "neighbours, so the layout is blocked."
            if layout == "blocked"
            else "a block's width apart, so it is striped."
        ),
    )
