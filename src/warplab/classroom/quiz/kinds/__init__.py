"""One file for each kind of question. Its docstring says what it asks, and it has CHAPTER, TOPIC and `draw`."""

import functools
import importlib
import pkgutil

from warplab.classroom.quiz.question import QuestionKind


@functools.cache
def all_kinds() -> tuple[QuestionKind, ...]:
    """In the order of the book."""
    kinds = []
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        name = found.name.replace("_", "-")
        kinds.append(QuestionKind(name, module.CHAPTER, module.TOPIC, module.__doc__ or "", module.draw))
    return tuple(sorted(kinds, key=lambda kind: kind.chapter))
