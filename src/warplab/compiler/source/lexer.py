"""The one C++ lexer: a source's tokens, and views of it without comments or literals."""

import re
from collections.abc import Iterator
from functools import lru_cache

_COMMENT = r"//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)"
_RAW_STRING = r'(?<!\w)(?:u8|[uUL])?R"(?P<tag>[^\s()\\]{0,16})\(.*?(?:\)(?P=tag)"|\Z)'
_NUMBER = r"(?<!\w)\d[\w']*"  # so that 1'000 opens no character literal
_QUOTED = r""" "(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""".strip()
_COMMENT_OR_LITERAL = re.compile(
    rf"(?P<comment>{_COMMENT})|(?P<raw>{_RAW_STRING})|(?P<number>{_NUMBER})|{_QUOTED}", re.DOTALL
)
_TOKEN = re.compile(rf"{_COMMENT_OR_LITERAL.pattern}|\w+|\+\+|--|&&|\|\||\n|\S", re.DOTALL)


def tokens(source: str) -> Iterator[str]:
    """All but the comments. A line feed is a token, since it ends a directive."""
    return (token[0] for token in _TOKEN.finditer(source) if not token["comment"])


def blank(text: str) -> str:
    """Spaces in place of the text, line for line."""
    return re.sub(r"[^\n]", " ", text)


def code_only(source: str) -> str:
    """The source with comments and literals blanked, every character in its place."""
    return _COMMENT_OR_LITERAL.sub(lambda token: token["number"] or blank(token[0]), source)


@lru_cache(maxsize=1)
def code_lines(source: str) -> tuple[str, ...]:
    return tuple(code_only(source).split("\n"))


def as_preprocessed(source: str) -> str:
    """The lines in which directives are sought: a comment is only space, even if it runs over several."""
    return _COMMENT_OR_LITERAL.sub(
        lambda token: " " * len(token[0]) if token["comment"] or token["raw"] else token[0], source
    )
