"""A digest of the code that a measurement ran, which is the same on every machine and Python version.

It covers the function and whatever that names in its own notebook, and never a library's code.
"""

import ast
import dis
import functools
import hashlib
import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from warplab.compiler.source.lexer import tokens
from warplab.measurements import Measurement

_LOOKS_LIKE_CUDA = re.compile(r"__global__|__device__|__constant__|#\s*(define|include)\b|;[^\n]*\n")
# These say nothing about what runs, or exist only in some versions of Python.
_IGNORED_FIELDS = {"annotation", "returns", "type_comment", "type_params", "kind", "ctx"}


def fingerprint(function: Callable[..., Any]) -> dict[str, str]:
    """A short digest for the function and for each of the notebook's names that it reaches.

    Raises OSError if Python has not kept the source.
    """
    inner = function
    while isinstance(inner, functools.partial):
        inner = inner.func
    walker = _Walker(getattr(inspect.unwrap(inner), "__globals__", {}))
    own = walker.describe(function)
    texts = {"": own} | {name: text for name, text in sorted(walker.parts.items()) if text}
    return {name or "the function": hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in texts.items()}


def cuda_tokens(source: str) -> str:
    """The source without comments or layout. A line break counts only where it ends a preprocessor line."""
    kept = []
    in_directive = False
    for token in tokens(source.replace("\r\n", "\n").replace("\\\n", "")):
        if token == "\n" and not in_directive:
            continue
        in_directive = token == "#" or (in_directive and token != "\n")
        kept.append(token)
    return " ".join(kept)


class _Walker:
    """Describes values as text. What belongs to a library is described by the empty string."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.namespace = namespace
        self.parts: dict[str, str] = {}
        self._open: set[int] = set()

    def describe(self, value: Any) -> str:
        if id(value) in self._open:
            return "itself"
        self._open.add(id(value))
        try:
            return self._describe(value)
        finally:
            self._open.remove(id(value))

    def _describe(self, value: Any) -> str:
        kind = type(value).__name__
        if isinstance(value, np.generic):
            return f"{value.dtype}({value.item()!r})"
        if isinstance(value, str):
            return _text(value)
        if value is None or isinstance(value, int | float | complex | bytes | range | slice | np.dtype):
            return ascii(value)
        if isinstance(value, Measurement):
            return ""
        if isinstance(value, Mapping):
            return self._all("dict", value.items())
        if isinstance(value, list | tuple):
            return self._all("list", value)
        if isinstance(value, set | frozenset):
            return f"set{sorted(map(self.describe, value))}"
        if kind == "RawKernel":
            return self._all(kind, [cuda_tokens(value.code), value.name, value.options])
        if kind == "RawModule":
            return self._all(kind, [cuda_tokens(value.code), value.options, value.name_expressions or ()])
        if kind == "ndarray":
            return f"array({value.shape}, {value.dtype})"  # the last bits of its contents may differ by device
        if type(value) is functools.partial:
            return self._all(kind, [value.func, value.args, value.keywords])
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, staticmethod | classmethod) or (callable(value) and hasattr(value, "__wrapped__")):
            return self.describe(value.__wrapped__)
        if isinstance(value, property):
            return self.describe(value.fget)
        if isinstance(value, FunctionType):
            return self._function(value) if value.__globals__ is self.namespace else ""
        if self._is_own(type(value)):
            return self._all("object", [type(value), getattr(value, "__dict__", {})])
        return ""

    def _all(self, kind: str, values: Any) -> str:
        return f"{kind}({', '.join(self.describe(value) for value in list(values))})"

    def _is_own(self, cls: type) -> bool:
        return cls.__module__ == self.namespace.get("__name__")

    def _class(self, cls: type) -> str:
        if not self._is_own(cls):
            return cls.__name__ if cls.__module__ in ("numpy", "builtins") else ""
        members = {name: member for name, member in vars(cls).items() if _is_written(name, member)}
        return self._all("class", [[base for base in cls.__bases__ if self._is_own(base)], members])

    def _function(self, function: FunctionType) -> str:
        for name in global_names(function.__code__):
            if name in self.namespace and name not in self.parts and id(self.namespace[name]) not in self._open:
                self.parts[name] = ""
                self.parts[name] = self.describe(self.namespace[name])
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        bound = self._all("bound", [function.__defaults__, function.__kwdefaults__, enclosed])
        return _syntax(_definitions(function)) + bound


def _is_written(name: str, member: Any) -> bool:
    """Whether a class's member stands in its source, and was not added by Python or by a decorator."""
    if not name.startswith("_"):
        return True
    return isinstance(member, FunctionType) and member.__code__.co_qualname.split(".")[0] not in (
        "__create_fn__",
        "_recursive_repr",
        "recursive_repr",
        "_replace",
    )


def global_names(code: CodeType) -> Iterator[str]:
    yield from sorted({step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"})
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


def _definitions(function: FunctionType) -> list[ast.AST]:
    """The function's syntax tree; or several, where lambdas share a line."""
    code = function.__code__
    lines, _ = inspect.findsource(code)
    found: list[ast.AST] = []
    for node in ast.walk(ast.parse("".join(lines))):
        if isinstance(node, ast.Lambda) and (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno):
            found.append(node)
        elif isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = node.decorator_list[0] if node.decorator_list else node
            if first.lineno == code.co_firstlineno:
                found.append(node)
    if not found:
        raise OSError(f"the source of {code.co_name} has changed since it was run")
    return found


def _syntax(node: Any) -> str:
    """Like `ast.dump`, whose text changes from one Python to the next."""
    if isinstance(node, list):
        return f"[{','.join(_syntax(item) for item in node if not _is_silent(item))}]"
    if isinstance(node, ast.JoinedStr):
        pieces = [piece for piece in node.values if not (isinstance(piece, ast.Constant) and piece.value == "")]
        return _text("".join(str(p.value) if isinstance(p, ast.Constant) else _placeholder(p) for p in pieces))
    if isinstance(node, ast.AST):
        fields = [(name, value) for name, value in sorted(ast.iter_fields(node)) if name not in _IGNORED_FIELDS]
        shown = [f"{name}={_syntax(value)}" for name, value in fields if value is not None and value != []]
        return f"{type(node).__name__}({','.join(shown)})"
    return _text(node) if isinstance(node, str) else ascii(node)


def _placeholder(field: ast.AST) -> str:
    return f"{{{hashlib.sha256(_syntax(field).encode()).hexdigest()}}}"


def _is_silent(node: Any) -> bool:
    """A docstring is a comment too."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _text(text: str) -> str:
    return ascii(cuda_tokens(text) if _LOOKS_LIKE_CUDA.search(text) else text)
