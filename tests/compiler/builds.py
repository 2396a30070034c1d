"""NVRTC's text, for tests that look at it."""

from warplab.compiler.diagnostics import CompileError
from warplab.compiler.hints.triage import errors_of
from warplab.compiler.nvrtc.driver import compile_ptx
from warplab.compiler.protocol import TranslationUnit
from warplab.compiler.source.text import normalise
from warplab.findings import KernelError


def compile_cuda(source, *, debug=False, options=(), name_expressions=(), untrusted=False, arch="compute_75"):
    unit = TranslationUnit(normalise(source), tuple(options), tuple(name_expressions), untrusted)
    try:
        return compile_ptx(unit, arch, debug)
    except CompileError as error:
        raise KernelError(errors_of(error.diagnostics, unit.source), unit.source) from None
