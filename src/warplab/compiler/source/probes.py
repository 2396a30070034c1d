"""Makes the debug data describe a function's `__shared__` variables, which NVRTC leaves out.

After each declaration, on the same line, goes an unused pointer of the variable's type. It generates no code, and its
type, with every macro and template argument worked out by the compiler, does appear in the debug data.
"""

import re

from warplab.compiler.source.lexer import blank, code_only

PROBE_PREFIX = "__warplab_probe_"

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
_NOT_A_NAME = {"__align__", "__attribute__", "alignas"}


def with_probes(source: str) -> str:
    code = re.sub(r"(?m)^[ \t]*#(?:.*\\\n)*.*", lambda directive: blank(directive[0]), code_only(source))
    pieces = []
    done = 0
    scopes: list[bool] = []  # for each open brace, whether it holds code
    statement = 0
    declaration: tuple[int, int] | None = None  # its start, and the depth of its braces
    for token in re.finditer(r"[{};]|\b__shared__\b", code):
        if token[0] == "__shared__":
            declaration = (token.end(), len(scopes)) if any(scopes) else None
            continue
        if token[0] == "{":
            scopes.append(not re.search(r"\b(?:namespace[\w\s:]*|extern\s*)$", code[statement : token.start()]))
        elif token[0] == "}":
            scopes = scopes[:-1]
        elif declaration and declaration[1] == len(scopes):
            pieces.append(source[done : token.end()])
            pieces += [
                f"decltype({name})*{PROBE_PREFIX}{name};"
                for name in declared_names(code[declaration[0] : token.start()])
            ]
            done, declaration = token.end(), None
        statement = token.end()
    return "".join(pieces) + source[done:]


def declared_names(declaration: str) -> list[str]:
    for brackets in (_BRACKETED, re.compile(r"<[^<>]*>")):
        count = 1
        while count:
            declaration, count = brackets.subn(" ", declaration)
    names = []
    for declarator in declaration.split(","):
        names += [word for word in re.findall(r"[^\W\d]\w*", declarator) if word not in _NOT_A_NAME][-1:]
    return names
