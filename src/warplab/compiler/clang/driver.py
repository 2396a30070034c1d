"""CUDA C++ to LLVM IR: the files that clang is given, and the cache of what it answered."""

import re
from dataclasses import astuple, dataclass, replace
from functools import cache
from pathlib import Path

from warplab.compiler import cache as disk
from warplab.compiler.clang.log import NAMES_FILE, SOURCE_NAME, read_log
from warplab.compiler.clang.options import arguments_for, directives_for, optimiser_arguments
from warplab.compiler.clang.runners import ClangOutput, native_program, run_clang, uses_host
from warplab.compiler.clang.shared_objects import without_constructors
from warplab.compiler.clang.whole_copies import may_copy_vectors, with_whole_copies
from warplab.compiler.diagnostics import CompileError, Diagnostic
from warplab.compiler.protocol import Target, TranslationUnit
from warplab.compiler.source.include_guard import guard
from warplab.compiler.source.standard_headers import INCLUDE_FOLDER

NAME_PREFIX = "__warplab_name_"
"""With its number: the variable that holds the address of each name expression."""

_FOLDERS = (Path(__file__).parent / "include", INCLUDE_FOLDER)  # clang sees them as one
_MAIN = "warplab_main.cu"
_PRELUDE, _PRELUDE_FILE = "warplab/prelude.h", "warplab_prelude.cu"
_HOST_PATH = re.compile(r'\b(?:include|embed)\s*[<"](?:[./\\]|\w:)')
_IR_FILE = "kernel.ll"
_DEVICE_VARIABLES = "#pragma clang attribute push(__attribute__((device)), apply_to = variable(is_global))"


@dataclass(frozen=True)
class IrOutput:
    text: str
    warnings: tuple[Diagnostic, ...]


def compile_ir(unit: TranslationUnit, target: Target, optimised: bool) -> IrOutput:
    """Raises `CompileError`."""
    try:
        return _compile(unit, target, optimised)
    except CompileError as error:
        lines = [each.line for each in error.diagnostics if each.code == "shared-initializer" and each.line]
        source = without_constructors(unit.source, lines)
        if source == unit.source:
            raise
    return _compile(replace(unit, source=source), target, optimised)


def _compile(unit: TranslationUnit, target: Target, optimised: bool) -> IrOutput:
    arguments = [*arguments_for(unit.options, target, optimised), "-isystem", "include", _MAIN]
    text, main = unit.source, [f"#include <{_PRELUDE}>", *directives_for(unit.options), "#include <warplab/assert.h>"]
    if unit.untrusted:
        guarded = guard(text, _FOLDERS)
        text, main = guarded.text, main + [f"#include <{_name_of(header)}>" for header in guarded.headers]
    main += [_DEVICE_VARIABLES, f'#include "{SOURCE_NAME}"']
    main += ["#pragma clang attribute pop", f'#line 1 "{NAMES_FILE}"']
    for number, expression in enumerate(unit.name_expressions):
        main.append(
            f"__device__ const void* {NAME_PREFIX}{number} = (const void*)&{' '.join(expression.split()).lstrip('&')};"
        )
    files = {**_headers(), SOURCE_NAME: text + "\n", _MAIN: "\n".join(main) + "\n"}

    # A file of the host can change behind the cache's back.
    reads_host = "-I" in arguments or _HOST_PATH.search(files[_MAIN] + text)
    cached = not reads_host and not uses_host()
    in_two_steps = optimised and bool(reads_host or may_copy_vectors(files[_MAIN] + text))
    if uses_host():
        arguments = [*_precompiled_prelude(tuple(arguments[:-1])), *arguments]
    outcome = _run(["-disable-llvm-passes"] * in_two_steps + arguments, files, unit.untrusted, cached)
    diagnostics = read_log(outcome.stderr, unit.source, failed=outcome.status != 0)
    if in_two_steps and not outcome.status:
        arguments = [*optimiser_arguments(target, optimised), "-x", "ir", _IR_FILE]
        outcome = _run(arguments, {_IR_FILE: with_whole_copies(outcome.stdout)}, unit.untrusted, cached)
        diagnostics += read_log(outcome.stderr, unit.source, failed=True) if outcome.status else []
    if outcome.status:
        raise CompileError(diagnostics)
    return IrOutput(outcome.stdout, tuple(diagnostics))


def _run(arguments: list[str], files: dict[str, str], confined: bool, cached: bool) -> ClangOutput:
    if not cached:
        return run_clang(arguments, files, confined)
    key = disk.key_of(_installation(), arguments, files, confined)
    if stored := disk.load(key):
        return ClangOutput(*stored)
    outcome = run_clang(arguments, files, confined)
    if not outcome.status:
        disk.store(key, astuple(outcome))
    return outcome


@cache
def _precompiled_prelude(arguments: tuple[str, ...]) -> list[str]:
    """Arguments that save a host's clang from parsing the prelude again, which is half of its time."""
    name = f"{disk.key_of(arguments)}.pch"
    emit = [*(each for each in arguments if each != "-emit-llvm"), "-emit-pch", "-o", name, _PRELUDE_FILE]
    return [] if run_clang(emit, _headers()).status else ["-include-pch", name, "-fno-validate-pch"]


@cache
def _installation() -> tuple[str, int, int]:
    """Tells one native clang from another, without starting it."""
    status = Path(native_program()).stat()
    return native_program(), status.st_size, status.st_mtime_ns


def _name_of(header: Path) -> str:
    return next(header.relative_to(folder).as_posix() for folder in _FOLDERS if header.is_relative_to(folder))


@cache
def _headers() -> dict[str, str]:
    paths = sorted(path for folder in _FOLDERS for path in folder.rglob("*") if path.is_file())
    headers = {f"include/{_name_of(path)}": path.read_text(encoding="utf-8") for path in paths}
    return {**headers, _PRELUDE_FILE: f"#include <{_PRELUDE}>\n"}
