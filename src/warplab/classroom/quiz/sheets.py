"""Chooses a quiz's kinds of question, and draws each student's sheet."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from warplab.classroom.quiz.kinds import all_kinds
from warplab.classroom.quiz.question import Question, QuestionKind, numbers
from warplab.english import suggestion
from warplab.inputs.errors import InputError

_REDRAWS = 20


@dataclass(frozen=True)
class Sitter:
    """Whom a sheet is for. A spare sheet has no name."""

    name: str = ""
    id: str = ""


@dataclass(frozen=True)
class QuizSheet:
    number: int
    sitter: Sitter
    questions: list[Question]


def kinds_for(chapters: Sequence[str], topics: Sequence[str]) -> list[QuestionKind]:
    """Those of any of the chapters, such as "3" or "1-5", and of any of the topics. A kind's name is a topic too."""
    kinds = all_kinds()
    wanted = {chapter for word in _words(chapters) for chapter in _chapters(word)}
    names = list(dict.fromkeys([kind.topic for kind in kinds] + [kind.name for kind in kinds]))
    subjects = [word.casefold() for word in _words(topics)]
    for word in subjects:
        if word not in names:
            raise InputError(
                f"there is no topic {word!r}.{suggestion(word, names)} `warplab quiz --list` shows them all."
            )
    if not wanted and not subjects:
        raise InputError("say what to ask about, with --chapters or --topics. `warplab quiz --list` shows them all.")
    return [kind for kind in kinds if kind.chapter in wanted or kind.topic in subjects or kind.name in subjects]


def choose(kinds: Sequence[QuestionKind], count: int, seed: str) -> list[QuestionKind]:
    """The whole class gets the same kinds. No chapter or kind has another turn before every other has had one."""
    shuffled = Random(f"kinds {seed}").sample(kinds, len(kinds))
    turn = {
        kind: [other.chapter for other in shuffled[:place]].count(kind.chapter) for place, kind in enumerate(shuffled)
    }
    chosen = itertools.islice(itertools.cycle(sorted(shuffled, key=turn.__getitem__)), count)
    return sorted(chosen, key=kinds.index)


def draw_sheets(kinds: Sequence[QuestionKind], sitters: Sequence[Sitter], seed: str) -> list[QuizSheet]:
    """A sheet follows from the seed and its student, so a change to the roster leaves the others' as they were.

    Only a sheet that would equal an earlier one is drawn again.
    """
    sheets, drawn, namesakes = [], set(), Counter[str]()
    for number, sitter in enumerate(sitters, 1):
        who = sitter.id or sitter.name
        namesakes[who] += 1
        for attempt in range(_REDRAWS):
            questions = _draw_questions(kinds, Random(repr((seed, who, namesakes[who], attempt))))
            if (wording := tuple(map(_wording, questions))) not in drawn:
                break
        drawn.add(wording)
        sheets.append(QuizSheet(number, sitter, questions))
    return sheets


def _draw_questions(kinds: Sequence[QuestionKind], random: Random) -> list[Question]:
    questions: list[Question] = []
    for kind in kinds:
        for _ in range(_REDRAWS):
            question = kind.draw(random)
            if _wording(question) not in map(_wording, questions):
                break
        questions.append(question)
    return questions


def _wording(question: Question) -> tuple[str, str, str]:
    return question.example.source, question.example.launch, question.prompt


def _words(arguments: Sequence[str]) -> list[str]:
    return " ".join(arguments).replace(",", " ").split()


def _chapters(word: str) -> range:
    known = {kind.chapter for kind in all_kinds()}
    ends = re.fullmatch(r"(\d{1,3})(?:[-–](\d{1,3}))?", word)
    chapters = range(int(ends[1]), int(ends[2] or ends[1]) + 1) if ends else range(0)
    if not chapters:
        raise InputError(f"{word!r} is not a chapter's number, or a range such as 1-5.")
    if not known.issuperset(chapters):
        raise InputError(
            f"there are questions on chapters {numbers(known)}, and none on {numbers(set(chapters) - known)}."
        )
    return chapters
