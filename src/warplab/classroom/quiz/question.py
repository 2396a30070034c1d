"""A question, and the kind that it is drawn from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from random import Random

from warplab.classroom.quiz.example import Example
from warplab.english import listing


@dataclass(frozen=True)
class Question:
    """Its texts mark `code` with backticks."""

    example: Example
    prompt: str
    answer: str
    explanation: str


@dataclass(frozen=True)
class QuestionKind:
    name: str
    chapter: int
    topic: str
    summary: str
    draw: Callable[[Random], Question]


def numbers(values: Iterable[int]) -> str:
    """Every one, with runs shortened: "0 to 7, 9 and 10"."""
    words: list[str] = []
    for _, pairs in groupby(enumerate(sorted(set(values))), lambda pair: pair[1] - pair[0]):
        run = [value for _, value in pairs]
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    return listing(words) if words else "none"
