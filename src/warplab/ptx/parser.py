"""PTX text to a Program: the module's variables and the outlines of its functions."""

import math
import re
from functools import partial
from pathlib import PurePath

from warplab.ptx.body_parser import parse_body
from warplab.ptx.declarations import PtxError, parse_declaration
from warplab.ptx.program import Function, Pass, Program, Variable

_FILE = re.compile(r'^\s*\.file\s+(\d+)\s+"(.*?)".*$', re.MULTILINE)
_DEBUG_SECTIONS = re.compile(r"^\s*\.section\s+\.debug", re.MULTILINE)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_FUNCTION = re.compile(
    r"\.(?P<kind>entry|func)\s*(?:\.attribute\([^)]*\)+\s*)?(?:\((?P<results>[^)]*)\))?\s*(?P<name>[\w$]+)\s*"
    r"(?:\((?P<params>[^)]*)\))?(?P<tuning>[^{;]*)(?P<opening>[{;])"
)
_VARIABLE = re.compile(r"^[ \t]*((?:\.(?:visible|extern|weak|common)\s+)*\.(?:global|const|shared)\s[^;]*);", re.M)
_BRACE = re.compile(r"[{}]")
_IDENTIFIER = re.compile(r"(?<![\w$%.])[A-Za-z_$][\w$]*(?![\w$.])")  # a dot follows most opcodes
_BARE_OPCODE = re.compile(r"^\s*(?:@\S+\s+)?(?:bra|brkpt|call|exit|ret|trap)\b(?!,)", re.MULTILINE)


def parse(ptx: str, source_file: str, passes: tuple[Pass, ...] = ()) -> Program:
    """`source_file` is the name under which the reader's source was compiled: its lines are the ones kept."""
    own_name = PurePath(source_file).name
    own_files = frozenset(number for number, path in _FILE.findall(ptx) if PurePath(path).name == own_name)
    debug = _DEBUG_SECTIONS.search(ptx)
    text = _COMMENT.sub("", _FILE.sub("", ptx[: debug.start()] if debug else ptx))

    functions, declared = {}, []
    position = 0
    while header := _FUNCTION.search(text, position):
        position = header.end()
        if header["opening"] == "{":
            position = _closing_brace(text, position)
            functions[header["name"]] = _function(header, text[header.end() : position], own_files, passes)
        else:
            declared.append(header["name"])
    variables = (parse_declaration(declaration) for declaration in _VARIABLE.findall(text))
    undefined = tuple(name for name in declared if name not in functions)
    return Program(functions, {variable.name: variable for variable in variables}, undefined)


def _closing_brace(text: str, start: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    raise PtxError("a brace is never closed")


def _function(header: re.Match[str], body: str, own_files: frozenset[str], passes: tuple[Pass, ...]) -> Function:
    params, results = _parameters(header["params"]), _parameters(header["results"])
    bounds = re.search(r"\.(?:maxntid|reqntid)\s+([\d,\s]+)", header["tuning"])
    return Function(
        name=header["name"],
        is_kernel=header["kind"] == "entry",
        params=params,
        results=results,
        max_threads=math.prod(map(int, bounds[1].split(","))) if bounds else None,
        names=frozenset(_IDENTIFIER.findall(_BARE_OPCODE.sub("", body))),
        parse_body=partial(parse_body, body, params + results, own_files),
        passes=passes,
    )


def _parameters(text: str | None) -> list[Variable]:
    return [parse_declaration(part) for part in (text or "").split(",") if part.strip()]
