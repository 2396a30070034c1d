"""Which operators on a line of source work on signed integers.

NVRTC's PTX spells signed and unsigned sums alike, so the source must tell. This reads declarations without parsing
C++, and wherever it cannot be sure it says unsigned, which keeps the detector of overflow quiet.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from warplab.compiler.source.lexer import code_only


class Sign(IntEnum):
    """Of an expression, which has that of its highest operand."""

    SIGNED = 0
    UNKNOWN = 1  # such as `auto`, or `threadIdx.x`, whose products are mostly meant for an int
    UNSIGNED = 2


Token = tuple[str, int]  # and its line
_TOKEN = re.compile(r"\w+|\n|\+\+|--|->|<<=?|>>=?|[-+*/%&|^<>=!]=|&&|\|\||::|\S")
_UNSIGNED_NAME = re.compile(
    r"unsigned|u_?(?:int|long|longlong)(?:[1-4]|_?[a-z]*(?:32|64)_t|ptr_t)?|size_t|sizeof|dim3|enum|U\w+_MAX"
)
_UNSIGNED_NUMBER = re.compile(r"\d.*u.*|0x[89a-f][0-9a-f]{7}(?:[0-9a-f]{8})?l*", re.IGNORECASE)
_UNKNOWN_NAMES = ("threadIdx", "blockIdx", "blockDim", "gridDim", "auto", "decltype", "typename", "class")
_KEEPS_SIGN = re.compile(r"l*abs|min|max|atomic\w+|__shfl\w*|__ldg|__popc(?:ll)?|int|long|if|for|while|switch|return")
_TYPE_WORDS = re.compile(r"int|long|const|constexpr|volatile|inline|static|__\w+__|__restrict|[*&>]")
_PLAIN_WORDS = re.compile(
    r"(?:int|long|longlong|u?short|u?char|float|double)[1-4]?|u?int(?:8|16)_t|int(?:32|64)_t|ptrdiff_t|bool|void|signed"
    r"|return|else|do|case|struct|typedef|extern|const|constexpr|volatile|inline|static|__\w+__"
)
_SEPARATORS = frozenset({",", "=", "?", ":", "<=", ">=", "==", "!=", "&&", "||"})  # < and > may enclose a cast's type
_OPERATORS = {"+": "+", "+=": "+", "++": "+", "-": "-", "-=": "-", "--": "-", "*": "*", "*=": "*"}
_CLOSING = {"(": ")", "[": "]"}


@lru_cache(maxsize=4)
def operator_signs(source: str) -> dict[tuple[int, str], Sign]:
    """For a line and one of + - *, the highest sign of that operator's uses in the statements on it."""
    reader, found = _Reader(), dict[tuple[int, str], Sign]()
    statements = list(_statements(source))
    for statement in statements:  # a struct's methods may use members that are declared below them
        reader.read([text for text, _ in statement])
    for statement in statements:
        for operator, sign in reader.read([text for text, _ in statement]):
            for line in range(statement[0][1], statement[-1][1] + 1):
                found[line, operator] = max(sign, found.get((line, operator), sign))
    return found


def _statements(source: str) -> Iterator[list[Token]]:
    """Cut after each ; { and }, and around each directive."""
    statement: list[Token] = []
    line, in_directive, previous = 1, False, ""
    for text in _TOKEN.findall(code_only(source)):
        if text == "#" and not in_directive:
            yield statement
            statement, in_directive = [], True
        if text != "\n":
            statement.append((text, line))
        if (text == "\n" and previous != "\\") if in_directive else text in ";{}":
            yield statement
            statement, in_directive = [], False
        line, previous = line + (text == "\n"), text
    yield statement


class _Reader:
    def __init__(self) -> None:
        self._signs = dict.fromkeys(_UNKNOWN_NAMES, Sign.UNKNOWN)
        self._macros: dict[str, list[str]] = {}
        self._functions: set[str] = set()
        self._outside: dict[str, Sign] | None = None  # the signs to go back to at the end of this function
        self._depth = 0

    def read(self, words: list[str]) -> list[tuple[str, Sign]]:
        if words[:2] == ["#", "define"] or words[:1] == ["using"]:
            name, *body = words[2 if words[0] == "#" else 1 :] or [""]
            self._macros[name] = body
            return []
        if not words or words[0] == "#":
            return []
        if self._outside is None and words[-1] == "{" and "(" in words and words[0] not in ("struct", "class"):
            self._declare(words[: words.index("(")])
            self._functions.update(words[i - 1] for i, word in enumerate(words) if word == "(")
            self._outside, self._depth = dict(self._signs), 0
        self._declare(words)
        found = list(self._uses(words))
        self._depth += (words[-1] == "{") - (words[-1] == "}")
        if self._outside is not None and not self._depth:
            self._signs, self._outside = self._outside, None
        return found

    def _declare(self, words: list[str]) -> None:
        """Give the names that follow a type its sign. Narrower types are promoted to int."""
        for start, word in enumerate(words):
            sign, position = self._sign_of_word(word), start + 1
            if not sign and word.isidentifier() and word not in self._macros and not _PLAIN_WORDS.fullmatch(word):
                # A word before a name is a type, and this one may come from a header.
                sign = Sign.UNKNOWN if words[position:] and words[position].isidentifier() else sign
            if not sign or word[0].isdigit() or words[position : position + 1] in (["char"], ["short"]):
                continue
            while position < len(words) and _TYPE_WORDS.fullmatch(words[position]):
                position += 1
            is_type = word not in self._signs or words[start + 1 : start + 2] not in (["*"], ["&"], [">"])
            if is_type or start == 0 or words[start - 1] in ("(", ",", "const", "__shared__"):
                for name in _declared_names(words[position:]):
                    self._signs[name] = max(sign, self._signs.get(name, sign))

    def _uses(self, words: list[str]) -> Iterator[tuple[str, Sign]]:
        for expression in _expressions(words):
            own = [part for part in expression if isinstance(part, str)]
            if operators := {operator for word in own for operator in self._operators(word)}:
                sign = self._sign_of(_without_subscripts(expression))
                yield from ((operator, sign) for operator in operators)
            for part in expression:
                if not isinstance(part, str):
                    yield from self._uses(part[1:-1])

    def _operators(self, word: str) -> set[str]:
        return {_OPERATORS[each] for each in self._expanded(word) if each in _OPERATORS}

    def _expanded(self, word: str) -> list[str]:
        """The word, and those of the macros that it leads to."""
        words, seen = [word], set()
        for each in words:
            if each in self._macros and each not in seen:
                seen.add(each)
                words += self._macros[each]
        return words

    def _sign_of(self, words: list[str]) -> Sign:
        sign, words = Sign.SIGNED, [each for word in words for each in self._expanded(word)]
        for word, following in zip(words, [*words[1:], ""], strict=False):
            is_known = word in self._functions or word in self._macros or _KEEPS_SIGN.fullmatch(word)
            if following == "(" and word.isidentifier() and not is_known:
                return Sign.UNSIGNED
            if not (word == "unsigned" and following in ("char", "short")):
                sign = max(sign, self._sign_of_word(word))
        return sign

    def _sign_of_word(self, word: str) -> Sign:
        if word in self._macros:
            return max(
                (self._sign_of_word(w) for w in self._expanded(word) if w not in self._macros), default=Sign.SIGNED
            )
        if _UNSIGNED_NAME.fullmatch(word) or _UNSIGNED_NUMBER.fullmatch(word):
            return Sign.UNSIGNED
        return self._signs.get(word, Sign.SIGNED)


def _declared_names(words: list[str]) -> Iterator[str]:
    """The first word, and each further one of a list such as `a = 1, *b, c[2]`."""
    if not words or not words[0].isidentifier():
        return
    yield words[0]
    depth = 0
    for position, word in enumerate(words):
        depth += (word in "([") - (word in ")]")
        if depth < 0:
            return
        if word == "," and not depth:
            name, *rest = [each for each in words[position + 1 : position + 5] if each != "*"] or [""]
            if not rest or rest[0] not in "=,;[{":
                return
            yield name


def _expressions(words: list[str]) -> Iterator[list[str | list[str]]]:
    """The stretches between separators, with each bracketed part as one member."""
    expression: list[str | list[str]] = []
    position = 0
    while position < len(words):
        word, end = words[position], position + 1
        if word in _CLOSING:
            depth = 1
            while end < len(words) and depth:
                depth, end = depth + (words[end] in "([") - (words[end] in ")]"), end + 1
            expression.append([*words[position:end], *([_CLOSING[word]] if depth else [])])
        elif word in _SEPARATORS:
            yield expression
            expression = []
        else:
            expression.append(word)
        position = end
    yield expression


def _without_subscripts(expression: list[str | list[str]]) -> list[str]:
    words, depth = [], 0
    for word in (word for part in expression for word in ([part] if isinstance(part, str) else part)):
        depth += word == "["
        if not depth:
            words.append(word)
        depth -= word == "]"
    return words
