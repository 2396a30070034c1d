"""Keeps an untrusted source from reading the host's files through the preprocessor.

The compiler is given a source with no `#include` left in it. CUDA's headers and our standard ones are taken out and
read first, before any macro of the source can steer their own computed includes. Safety does not rest on parsing C++
as the compiler does: a last pass misspells whatever could be an include directive, in comments and strings too.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from warplab.compiler.source.header_names import is_cuda_header
from warplab.compiler.source.lexer import as_preprocessed, blank, code_only
from warplab.compiler.source.standard_headers import STANDARD_FOLDER, STANDARD_HEADERS, implicit_constants
from warplab.compiler.source.text import line_at
from warplab.findings import Finding, KernelError

REFUSED = "warplab_refused_directive"

_DIRECTIVE = re.compile(r"^[^\S\n]*(?:#|%:)[^\S\n]*(?:include\w*|embed|import|line|\d+)\b.*", re.MULTILINE)
_PLAIN_INCLUDE = re.compile(r'\s*(?:#|%:)\s*include\s*(?:<([^>]+)>|"([^"]+)")\s*')
# Only white space and comments can stand between the sign and the name of a directive.
_POSSIBLE_DIRECTIVE = re.compile(r"(?:#|%:|\?\?=|\*/)[^!-~\n]*(include|embed|import)")
_FILE_TEST = "has_include"
# Some mistakes show only as written, so a source must not be able to ask which build it is in.
_SAME_IN_BOTH_BUILDS = "".join(f"#undef {name}\n" for name in ("__CUDACC_DEBUG__", "__OPTIMIZE__", "__NO_INLINE__"))


@dataclass(frozen=True)
class GuardedSource:
    text: str  # its lines have the original's numbers
    headers: tuple[Path, ...]  # to be read first, in this order


def guard(source: str, folders: Sequence[Path]) -> GuardedSource:
    joined, places = _join_spliced_lines(source)
    _refuse_file_tests(source, joined, places)
    headers = []
    pieces = []
    done = 0
    code = as_preprocessed(joined)
    for directive in _DIRECTIVE.finditer(code):
        text = directive[0]
        start = places[directive.end() - len(text.lstrip())]
        stop = places[directive.start() + len(text.rstrip()) - 1] + 1
        plain = _PLAIN_INCLUDE.fullmatch(text)
        name = (plain[1] or plain[2]) if plain else ""
        found = [folder / name for folder in folders if is_cuda_header(name) and (folder / name).is_file()]
        if name in STANDARD_HEADERS:
            found = [STANDARD_FOLDER / name]
        if found:
            headers.append(found[0])
            replacement = ""
        else:
            replacement = f"#error {REFUSED}"  # an error only where no #if skips it
        pieces += [source[done:start], replacement, blank(source[start:stop])]
        done = stop
    text = _misspell_directives("".join(pieces) + source[done:])
    text = f"{_SAME_IN_BOTH_BUILDS}{implicit_constants(joined)}#line 1\n{text}"
    # CUDA's headers define some of the same macros, and are not written to find them defined.
    headers.sort(key=lambda header: header.parent == STANDARD_FOLDER)
    return GuardedSource(text, tuple(dict.fromkeys(headers)))


def _join_spliced_lines(source: str) -> tuple[str, list[int]]:
    """The text as the preprocessor reads it, and where each of its characters stands in the source."""
    places: list[int] = []
    done = 0
    for splice in re.finditer(r"\\\n", source):
        places += range(done, splice.start())
        done = splice.end()
    places += range(done, len(source))
    return source.replace("\\\n", ""), places


def _misspell_directives(source: str) -> str:
    joined, places = _join_spliced_lines(source)
    characters = list(source)
    for match in _POSSIBLE_DIRECTIVE.finditer(joined):
        characters[places[match.start(1)]] = match[1][0].upper()
    return "".join(characters)


def _refuse_file_tests(source: str, joined: str, places: list[int]) -> None:
    """`__has_include` tells whether a file exists. It cannot be undefined, and macros can paste it together."""
    code = code_only(joined)
    spelled = re.search(r"_has_(?:include|embed)", code, re.IGNORECASE)
    if spelled or _can_spell(_FILE_TEST, set(re.findall(r"\w+", code))):
        line = line_at(source, places[spelled.start()]) if spelled else None
        message = "an answer may not ask which files exist, so __has_include is refused. Remove it."
        raise KernelError([Finding("compile", "error", line, message, "refused-directive")])


def _can_spell(word: str, names: set[str]) -> bool:
    reached = {len(start) for name in names if (start := name.lstrip("_")) and word.startswith(start)}
    for stop in range(1, len(word) + 1):
        if any(word[start:stop] in names for start in reached if start < stop):
            reached.add(stop)
    return len(word) in reached or any(f"{word[start:]}_next" in names for start in reached)
