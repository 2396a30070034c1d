"""`__shared__` variables of a class with a constructor. NVRTC never runs it, where clang refuses the declaration.

Such a variable is declared inside a union, which constructs nothing, and its name becomes a reference.
"""

import re
from collections.abc import Collection

from warplab.compiler.source.lexer import code_only
from warplab.compiler.source.probes import declared_names
from warplab.compiler.source.text import line_at

BARE_PREFIX = "__warplab_bare_"

_DECLARATION = re.compile(r"(?:\bstatic\s+)?\b__shared__\b(?:\s+static\b)?([^;={}#]*);")


def without_constructors(source: str, lines: Collection[int]) -> str:
    """Rewrites the declarations on these lines that give no value. Every line keeps its number."""
    code, pieces, done = code_only(source), [], 0
    for declaration in _DECLARATION.finditer(code):
        if any(line_at(code, declaration.start()) <= line <= line_at(code, declaration.end()) for line in lines):
            names = declared_names(declaration[1])
            types = re.sub(rf"\b({'|'.join(names)})\b(?=\s*(?:[\[,]|$))", r"__warplab_type_\1", declaration[1])
            pieces += [source[done : declaration.start()], f"typedef {types};"]
            pieces += [
                f"__shared__ __warplab_unconstructed<__warplab_type_{name}> {BARE_PREFIX}{name};"
                f"auto& {name} = {BARE_PREFIX}{name}.value;"
                for name in names
            ]
            done = declaration.end()
    return "".join(pieces) + source[done:]
