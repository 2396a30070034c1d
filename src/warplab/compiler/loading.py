"""Chooses this machine's compiler, and shares recent modules."""

from collections.abc import Sequence
from functools import lru_cache

from warplab.compiler.module import Module
from warplab.compiler.nvrtc.compiler import Nvrtc
from warplab.compiler.protocol import T4, Compiler, Target, TranslationUnit
from warplab.compiler.source.text import normalise

_recent_module = lru_cache(maxsize=32)(Module)


def default_compiler() -> Compiler:
    return Nvrtc()


def load_module(
    source: str,
    options: Sequence[str] = (),
    name_expressions: Sequence[str] = (),
    untrusted: bool = False,
    target: Target = T4,
) -> Module:
    """A `Module`, shared with recent callers that asked for the same."""
    unit = TranslationUnit(normalise(source), tuple(options), tuple(name_expressions), untrusted)
    return _recent_module(unit, default_compiler(), target)
