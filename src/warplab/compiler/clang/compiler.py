"""Clang as a `Compiler`. Its IR is lowered to PTX text, so the same parser reads what either compiler gives."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from warplab.compiler.clang.debug_info import DebugInfo
from warplab.compiler.clang.driver import NAME_PREFIX, compile_ir
from warplab.compiler.clang.ir.model import Global, IrModule, UntranslatableError, root_and_offset
from warplab.compiler.clang.ir.reader import read_module
from warplab.compiler.clang.log import SOURCE_NAME
from warplab.compiler.clang.lowering.module import lower_module
from warplab.compiler.clang.lowering.writer import symbol_of
from warplab.compiler.clang.runners import clang_version
from warplab.compiler.diagnostics import CompileError, Diagnostic
from warplab.compiler.protocol import DebugBuild, OptimisedBuild, Target, TranslationUnit
from warplab.compiler.source.probes import with_probes
from warplab.ptx.parser import parse
from warplab.ptx.passes import AS_ASSEMBLED


@dataclass(frozen=True)
class Clang:
    name: str = "clang"

    def version(self) -> str:
        return clang_version()

    def build_optimised(self, unit: TranslationUnit, target: Target) -> OptimisedBuild:
        output = compile_ir(unit, target, optimised=True)
        with _refusing_by_name():
            module = read_module(output.text, SOURCE_NAME)
            lowered_names = _take_name_expressions(module, unit)
            ptx = lower_module(module, SOURCE_NAME, target, optimised=True).ptx
        return OptimisedBuild(parse(ptx, SOURCE_NAME, AS_ASSEMBLED), ptx, lowered_names, output.warnings)

    def build_debug(self, unit: TranslationUnit, target: Target) -> DebugBuild:
        try:
            output = compile_ir(replace(unit, source=with_probes(unit.source)), target, optimised=False)
        except CompileError:
            # Probes are placed without a full parse of C++. Where one does not fit, we do without their types.
            output = compile_ir(unit, target, optimised=False)
        with _refusing_by_name():
            module = read_module(output.text, SOURCE_NAME)
            _take_name_expressions(module, unit)
            lowered = lower_module(module, SOURCE_NAME, target, optimised=False)
        program, described = parse(lowered.ptx, SOURCE_NAME), DebugInfo(module)
        program.local_arrays = described.local_arrays(lowered.functions)
        variables = {symbol: each for symbol, each in described.variables().items() if symbol in program.variables}
        return DebugBuild(program, described.signatures(), variables)


@contextmanager
def _refusing_by_name() -> Iterator[None]:
    try:
        yield
    except UntranslatableError as error:
        raise CompileError([Diagnostic("error", "needs-nvrtc", error.line, error.feature, error.feature)]) from None


def _take_name_expressions(module: IrModule, unit: TranslationUnit) -> dict[str, str]:
    """The symbol of each, from the variable that points at it. Those variables leave the module."""
    symbols = {}
    for number, expression in enumerate(unit.name_expressions):
        pointer = module.globals.pop(f"{NAME_PREFIX}{number}", None)
        named = root_and_offset(pointer.initializer)[0] if pointer and pointer.initializer else None
        if not isinstance(named, Global):
            raise CompileError(
                [Diagnostic("error", "bad-name-expression", None, f"the name expression {expression} names nothing")]
            )
        symbols[expression] = symbol_of(named)
    return symbols
