"""The bits of grammar that messages and captions share."""

import difflib
from collections.abc import Iterable

PAST_TENSE = {"load": "read", "store": "wrote", "atomic": "atomically updated"}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(words: list[str]) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"


def on_line(line: int | None) -> str:
    return f" on line {line}" if line else ""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choices nearest to a mistyped word, or nothing."""
    choices = list(choices)
    word = word.casefold()
    nearest = difflib.get_close_matches(word, choices, n=3, cutoff=0.6)
    nearest += [choice for choice in choices if len(word) > 2 and word in choice and choice not in nearest]
    return f" Did you mean {' or '.join(map(repr, nearest[:3]))}?" if nearest else ""
