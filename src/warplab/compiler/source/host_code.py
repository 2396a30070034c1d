"""Takes the host code out of a whole file, so that its kernels compile alone. Every line keeps its number."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from warplab.compiler.source.header_names import is_cuda_header
from warplab.compiler.source.lexer import as_preprocessed, code_only
from warplab.compiler.source.outline import DIRECTIVE, WORD, Declaration, outline
from warplab.compiler.source.standard_headers import STANDARD_FOLDER, implicit_constants
from warplab.compiler.source.text import line_at

INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)[>"]')
_DEFINE = re.compile(r"\s*#\s*define\s+(\w+)(.*)", re.DOTALL)
_ON_DEVICE = frozenset({"__global__", "__device__", "__constant__", "__shared__", "__managed__"})
_HOST_LIBRARY = r"\b(?:torch|at|c10|py|pybind11|thrust)::|\b(?:PYBIND11|TORCH)_\w+|\bcu(?:rand|blas|dnn|fft)\w*"
_HOST_SIGN = re.compile(
    rf"{_HOST_LIBRARY}|<<<|\bcuda[A-Z]\w*\s*\(|\b(?:main|fprintf|exit|rand)\s*\("
    r"|(?<!cuda::)\bstd::(?:vector|string|cout|cerr|chrono|map|\w+_ptr|\w*stream|\w+_error)\b"
)
_FOR_THE_HOST = re.compile(
    r"thrust/.*|cub/(?:cub\.cuh|device/.*|util_allocator\.cuh)"
    r"|(?:cuda|cuda_runtime|cuda_runtime_api|cuda_profiler_api|cuda_\w+_interop|device_launch_parameters)\.h"
)
_FROM_LIBCUDACXX = {"limits": r"numeric_limits", "type_traits": r"is_\w+|enable_if\w*|conditional\w*|\w+_type"}


@dataclass(frozen=True)
class KernelFile:
    source: str
    kernels: dict[str, bool]  # by their full names: whether each is a template, or one of several overloads
    options: tuple[str, ...]  # stand in for the standard headers. An untrusted source needs none.
    headers: dict[str, str] = field(default_factory=dict)  # the reader's own, likewise without their host code


def kernels_only(source: str, wanted: Collection[str] = (), headers: Mapping[str, str] | None = None) -> KernelFile:
    """The kernels and all that they use. `wanted` are name expressions, whose words count as used.

    A kernel that needs a host library is left out unless it is wanted, so that it does not spoil the others.
    `headers` has the reader's own, by the names that include them. Any other that is not CUDA's is dropped.
    """
    texts = {**(headers or {}), "": source}
    sorter = _Sorter(texts)
    kept = sorter.needed(set(WORD.findall(" ".join(wanted))))
    kernels: dict[str, bool] = {}
    for each in sorter.declarations:
        if sorter.is_kernel(each) and each.function not in sorter.macros and "{" in each.head:
            name = each.scope + each.function
            kernels[name] = name in kernels or each.code.startswith("template") or each not in kept
    stripped = {
        name: _without(text, sorter.dropped(sorter.outlines[name], kept), texts) for name, text in texts.items()
    }
    code = code_only("\n".join(stripped.values()))
    constants = _constants("\n".join(stripped.values()))
    declared, includes = _standard_names(code)
    if re.search(r"include\s*[<\"]cub/cub\.cuh", "\n".join(texts.values())):
        parts = sorted(set(re.findall(r"\b(Block|Warp)(Reduce|Scan|Load|Store|Exchange|RadixSort|Histogram)\b", code)))
        includes += [f"cub/{level}/{level}_{part.replace('Sort', '_sort')}.cuh".lower() for level, part in parts]
    options = [f"-D{name}={value}" for name, value in constants.items()] + [
        f"--pre-include={name}" for name in includes
    ]
    return KernelFile(_declaring(declared, stripped.pop("")), kernels, tuple(options), stripped)


def host_parts(source: str) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """The host's headers and functions, each with its line. Both are empty unless a function is plainly the host's."""
    sorter = _Sorter({"": source})
    kept = sorter.needed(set())
    functions = [each for each in sorter.declarations if each.function and each not in kept and "{" in each.head]
    functions = [each for each in functions if not sorter.is_on_device(each) and "constexpr" not in each.head]
    if not any(_HOST_SIGN.search(each.code) or "__host__" in each.head for each in functions):
        return [], []
    includes = [found for found in INCLUDE.finditer(as_preprocessed(source)) if not _is_for_kernels(found[2])]
    return (
        [(line_at(as_preprocessed(source), found.end()), found[2]) for found in includes],
        [(line_at(source, each.start), each.function) for each in functions],
    )


class _Sorter:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.macros: dict[str, str] = {}
        for directive in DIRECTIVE.findall(code_only("\n".join(texts.values()))):
            if macro := _DEFINE.match(directive):
                self.macros[macro[1]] = self.macros.get(macro[1], "") + " " + macro[2]
        statements = tuple(name for name, body in self.macros.items() if body.rstrip().endswith(("}", ";")))
        self.outlines = {name: outline(text, statements) for name, text in texts.items()}
        self.declarations = [each for declarations in self.outlines.values() for each in declarations]
        self._has_host_code = any(_HOST_SIGN.search(each.code) for each in self.declarations)
        self._device_functions = {each.function for each in self.declarations if self.is_on_device(each)}
        self._used: set[str] = set()
        self._called: set[str] = set()

    def is_kernel(self, declaration: Declaration) -> bool:
        return "__global__" in self._words(declaration.head)

    def is_on_device(self, declaration: Declaration) -> bool:
        return bool(self._words(declaration.head) & _ON_DEVICE)

    def needed(self, wanted: set[str]) -> set[Declaration]:
        kept: set[Declaration] = set()
        self._used = set(wanted)
        while True:
            size = len(kept), len(self._used), len(self._called)
            kept.update(each for each in self.declarations if each not in kept and self._is_needed(each, wanted))
            for each in kept:
                code = each.code
                for member in self._host_members(each):
                    code = code.replace(member.code, "")
                words = self._words(code)
                self._used |= words
                bodies = " ".join([code, *(self.macros[word] for word in words & self.macros.keys())])
                self._called.update(re.findall(r"(\w+)\s*(?:<[^<>();]*>\s*)?\(", bodies))
            if size == (len(kept), len(self._used), len(self._called)):
                return kept

    def dropped(self, declarations: list[Declaration], kept: set[Declaration]) -> list[Declaration]:
        return [part for each in declarations for part in (self._host_members(each) if each in kept else [each])]

    def _is_needed(self, declaration: Declaration, wanted: set[str]) -> bool:
        head, names = declaration.head, declaration.names
        needs_library = bool(re.search(_HOST_LIBRARY, declaration.code))
        if self.is_kernel(declaration):
            return not needs_library or bool(names & wanted)
        if self.is_on_device(declaration):
            is_unnamed = declaration.function in ("", "operator") or declaration.function in self.macros
            # An operator of a type that is left out must go too.
            return bool(names & self._used) or (is_unnamed and not needs_library and self._has_its_types(declaration))
        if re.match(r"using\s+(?:namespace\b|[\w:]+\s*;)", head):
            return not re.search(r"(?<!::)\b(?:std|torch|at|c10|thrust|pybind11)\b", head)
        if declaration.function and not re.search(r"\bconst\b.*\(\)\s*;", head):
            return self._is_helper(declaration) and declaration.function not in self._device_functions
        if declaration.is_type and "{" in head:
            return bool(names & self._used)
        is_constant = declaration.is_type or re.search(r"\b(?:const|constexpr|namespace)\b", head)
        return bool(is_constant and names & self._used) and not _HOST_SIGN.search(declaration.code)

    def _has_its_types(self, declaration: Declaration) -> bool:
        types = {name for each in self.declarations if each.is_type for name in each.names}
        return not declaration.function or types & self._words(declaration.code) <= self._used

    def _is_helper(self, function: Declaration) -> bool:
        """CuPy takes a function with no qualifier for the device's."""
        is_hosts = "__host__" in function.head or _HOST_SIGN.search(function.code)
        return function.function in self._called and not is_hosts

    def _host_members(self, declaration: Declaration) -> list[Declaration]:
        return [
            member
            for member in declaration.members()
            if member.function
            and not self.is_on_device(member)
            and not re.search(r"\bconstexpr\b|=\s*(?:default|delete)|\(\)\s*\(\)\s*;", member.head)
            and self._has_host_code
            and (member.function in declaration.names or not self._is_helper(member))
        ]

    def _words(self, code: str) -> set[str]:
        """Those of its macros too."""
        words, pending = set(), set(WORD.findall(code))
        while pending:
            words |= pending
            pending = {
                word for name in pending & self.macros.keys() for word in WORD.findall(self.macros[name])
            } - words
        return words


def _is_for_kernels(header: str) -> bool:
    return is_cuda_header(header) and not _FOR_THE_HOST.fullmatch(header)


def _without(text: str, declarations: Iterable[Declaration], own_headers: Collection[str]) -> str:
    code, characters = code_only(text), list(text)
    # A directive inside a function may pair with one outside it.
    spared = [found.span() for found in DIRECTIVE.finditer(code) if not re.match(r"\s*#\s*pragma", found[0])]
    erased = [(each.start, each.end) for each in declarations]
    for start, end in erased:
        characters[start:end] = re.sub(r"[^\n]", " ", text[start:end])
    for start, end in spared:
        is_inside = any(first <= start < last for first, last in erased)
        include = INCLUDE.match(text, start)
        if include and not _is_for_kernels(include[2]) and include[2] not in own_headers:
            characters[start : include.end()] = " " * (include.end() - start)
        elif is_inside:
            characters[start:end] = as_preprocessed(text[start:end]).ljust(end - start)
    return re.sub(r"(?m)[ \t]+$", "", "".join(characters))


def _integers_header() -> str:
    return (STANDARD_FOLDER / "stdint.h").read_text(encoding="utf-8")


def _constants(text: str) -> dict[str, str]:
    """Those of the standard headers that the text uses, and those that their values use."""
    words = set(WORD.findall(text))
    limits = re.findall(r"#define (\w+) (.+)", _integers_header())
    found = dict(re.findall(r"#define (\w+) (.+)", implicit_constants(text)))
    found |= {name: value for name, value in limits if name in words and not _declares(text, name)}
    return _constants(" ".join(found.values())) | found if found else {}


def _standard_names(code: str) -> tuple[str, list[str]]:
    """Declarations, on one line, of what the standard headers would have given; and the CUDA headers that they need."""
    typedefs = re.findall(r"(?m)^typedef ([\w ]+?) (\w+_t\b.*);", _integers_header())
    aliases = {name: f"typedef {kind} {name};" for kind, names in typedefs for name in names.split(", ")}
    aliases |= {name: f"typedef unsigned {kind} {name};" for name, kind in (("uint", "int"), ("ushort", "short"))}
    words = set(WORD.findall(code))
    declared = [line for name, line in aliases.items() if name in words and not _declares(code, name)]
    includes, in_std = [], []
    for name in sorted(set(re.findall(r"(?<!cuda::)\bstd::(\w+)", code))):
        header = next((header for header, names in _FROM_LIBCUDACXX.items() if re.fullmatch(names, name)), None)
        includes += [f"cuda/std/{header}"] * bool(header)
        in_std.append(f"using {'cuda::std' * bool(header)}::{name};")
    declared += [f"namespace std {{ {' '.join(in_std)} }}"] * bool(in_std)
    return " ".join(declared), list(dict.fromkeys(includes))


def _declares(code: str, alias: str) -> bool:
    return bool(re.search(rf"\btypedef\b[^;]*\b{alias}\s*;|\b(?:using|define)\s+{alias}\b", code))


def _declaring(declarations: str, stripped: str) -> str:
    """At the start of the first line that is in no comment, directive or #if."""
    if not declarations:
        return stripped
    lines, depth = stripped.split("\n"), 0
    for number, code in enumerate(code_only(stripped).split("\n")):
        depth += bool(re.match(r"\s*#\s*if", code)) - bool(re.match(r"\s*#\s*endif", code))
        in_comment = code_only("\n".join([*lines[:number], "x"]))[-1] != "x"
        continued = number and lines[number - 1].endswith("\\")
        if not depth and not in_comment and not continued and not code.lstrip().startswith("#"):
            lines[number] = f"{declarations} {lines[number]}".rstrip()
            break
    return "\n".join(lines)
