"""Lines that compile without a word, and never mean what they seem to."""

import re
from collections.abc import Iterator

from warplab.compiler.source.lexer import code_only
from warplab.compiler.source.text import line_at
from warplab.findings import Finding

_OPERAND = r"[\w.]+(?:\[[^\[\]]*\])?"
_CHAIN = re.compile(
    rf"(?:\bif\s*\(|\bwhile\s*\(|&&|\|\|)\s*({_OPERAND})\s*([<>])(=?)\s*({_OPERAND})\s*(\2=?)\s*({_OPERAND})\s*[)&|]"
)
_FRACTION = re.compile(r"(?<![\d.][eE])[=(+,-]\s*([1-9]\d*)\s*/\s*([1-9]\d*)\s*[*),;]")
_ASSIGNED = re.compile(rf"\bif\s*\(\s*({_OPERAND})\s*=(?!=)\s*([A-Za-z_][\w.]*)\s*\)")
_IF = re.compile(r"\bif\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)[ \t]*;(?!\s*else\b)")


def lint(source: str) -> list[Finding]:
    code = code_only(source)
    found = sorted(_found(code))
    return [Finding("compile", "warning", line_at(code, place), message, cause) for place, cause, message in found]


def _found(code: str) -> Iterator[tuple[int, str, str]]:
    for chain in _CHAIN.finditer(code):
        low, sign, equal, middle, second, high = chain.groups()
        first = f"{low} {sign}{equal} {middle}"
        advice = f"Write {first} && {middle} {second} {high}."
        yield chain.start(1), "chained-comparison", f"C++ does not chain comparisons: {first} is only 0 or 1. {advice}"
    for fraction in _FRACTION.finditer(code):
        top, bottom = fraction.groups()
        if int(top) < int(bottom):
            yield (
                fraction.start(1),
                "integer-fraction",
                f"{top} / {bottom} divides two integers, and gives 0. Write {top}.0f / {bottom}.",
            )
    for assigned in _ASSIGNED.finditer(code):
        yield (
            assigned.start(),
            "assignment-in-condition",
            f"this sets {assigned[1]} to {assigned[2]}: = assigns, and == compares.",
        )
    for empty in _IF.finditer(code):
        yield (
            empty.end() - 1,
            "empty-if",
            "the semicolon ends this if, so what follows it always runs. Remove the semicolon.",
        )
