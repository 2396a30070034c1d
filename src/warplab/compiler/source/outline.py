"""A file's declarations, found without parsing C++: where each lies, what it declares and what it uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from warplab.compiler.source.lexer import blank, code_only

DIRECTIVE = re.compile(r"(?m)^[ \t]*#(?:.*\\\n)*.*")
WORD = re.compile(r"[^\W\d]\w*")
_OPENS_SCOPE = re.compile(r"\s*(?:(?:inline\s+)?namespace\b\s*([\w:]*)\s*|extern\s*)")
_ATTRIBUTE = re.compile(
    r"\b(?:__launch_bounds__|__cluster_dims__|__maxnreg__|__align__|alignas|__attribute__|__declspec|decltype)\s*\(\s*\)"
)
_TYPE = re.compile(r"\b(?:struct|class|union|enum)\b")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Declaration:
    start: int
    end: int
    code: str  # with no comment, literal or directive
    scope: str  # such as "filters::"

    @cached_property
    def head(self) -> str:
        """Its outermost words, with nothing inside any bracket and no template's parameters."""
        head = _ATTRIBUTE.sub(" ", _emptied(self.code))
        head = re.sub(r"\boperator\s*(?:\(\s*\)|[^\w\s(]+)", "operator", head)
        before, equals, after = re.split(r"(=)(?![^<]*>)", head + "=", maxsplit=1)
        count = 1
        while count:
            before, count = re.subn(r"<[^<>]*>", " ", before)
        return before + (equals + after)[:-1]

    @cached_property
    def function(self) -> str:
        """The name of the function that it declares, if it does."""
        found = re.match(r"[^=({\[]*?(\w+)\s*\(", self.head)
        return found[1] if found and not re.match(r"\s*(?:typedef|using)\b", self.head) else ""

    @property
    def is_type(self) -> bool:
        return not self.function and bool(_TYPE.search(self.head) or re.search(r"\b(?:typedef|using)\b", self.head))

    @cached_property
    def names(self) -> set[str]:
        if self.function:
            return {self.function}
        if re.match(r"\s*typedef\b.*\(", self.head, re.DOTALL):
            return set(re.findall(r"\(\s*\*\s*(\w+)", self.code)[:1])
        names = set(re.findall(r"(\w+)\s*(?:final\s*)?(?:[,;\[{=]|:(?!:))", re.sub(r"=[^,;]*", "=", self.head)))
        return names | (set(re.findall(r"[{,]\s*(\w+)", self.code)) if re.search(r"\benum\b", self.head) else set())

    def members(self) -> list["Declaration"]:
        if not self.is_type or "{" not in self.head or re.search(r"\benum\b", self.head):
            return []
        opening = self.code.index("{") + 1
        body = re.sub(r"\b(?:public|private|protected)\s*:", lambda label: blank(label[0]), self.code)
        return list(_declarations(" " * self.start + body, self.start + opening, self.start + body.rfind("}"), "", ()))


def outline(source: str, statement_macros: tuple[str, ...] = ()) -> list[Declaration]:
    """Namespaces are opened. A call of one of `statement_macros` is a declaration, with or without a semicolon."""
    code = DIRECTIVE.sub(lambda directive: blank(directive[0]), code_only(source))
    return list(_declarations(code, 0, len(code), "", statement_macros))


def _declarations(code: str, start: int, end: int, scope: str, macros: tuple[str, ...]) -> Iterator[Declaration]:
    position = start
    while sign := re.compile(r"[;({\[]").search(code, position, end):
        before = code[start : sign.start()]
        position = sign.end() if sign[0] == ";" else _closing(code, sign.start(), end)
        if sign[0] == "{" and (opened := _OPENS_SCOPE.fullmatch(before)):
            yield from _declarations(code, sign.end(), position - 1, scope + f"{opened[1]}::" * bool(opened[1]), macros)
            start = position
            continue
        first = start + len(before) - len(before.lstrip())
        found = Declaration(first, position, code[first:position], scope)
        # In a constructor, braces may also initialise a member.
        ends_body = sign[0] == "{" and found.function and not code[position:end].lstrip().startswith((",", "{"))
        if sign[0] == ";" or ends_body or (sign[0] == "(" and before.strip() in macros):
            yield found
            start = position
    if rest := code[start:end].strip():
        yield Declaration(code.index(rest, start), end, rest, scope)


def _closing(code: str, start: int, end: int) -> int:
    """Just past the bracket that closes the one at `start`."""
    opener, depth = code[start], 0
    for bracket in re.compile(f"[{re.escape(opener + _CLOSERS[opener])}]").finditer(code, start, end):
        depth += 1 if bracket[0] == opener else -1
        if not depth:
            return bracket.end()
    return end


def _emptied(code: str) -> str:
    pieces, position = [], 0
    while opener := re.compile(r"[({\[]").search(code, position):
        pieces.append(code[position : opener.end()] + _CLOSERS[opener[0]])
        position = _closing(code, opener.start(), len(code))
    return "".join(pieces) + code[position:]
