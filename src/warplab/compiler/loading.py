"""Chooses this machine's compiler, and shares recent modules."""

import os
from collections.abc import Sequence
from functools import cache, lru_cache

from warplab.compiler.clang.runners import uses_host
from warplab.compiler.module import Module
from warplab.compiler.nvrtc.compiler import Nvrtc
from warplab.compiler.protocol import T4, Compiler, Target, TranslationUnit
from warplab.compiler.source.text import normalise
from warplab.findings import KernelError

_recent_module = lru_cache(maxsize=32)(Module)


def default_compiler() -> Compiler:
    """The one that WARPLAB_COMPILER names. Without that: NVRTC where it is installed, else clang."""
    choice = os.environ.get("WARPLAB_COMPILER", "").strip().lower()
    if choice not in ("", "nvrtc", "clang"):
        raise ValueError(
            f"WARPLAB_COMPILER is {os.environ['WARPLAB_COMPILER']!r}. Set it to nvrtc or clang, or unset it."
        )
    if choice == "nvrtc" or (not choice and not uses_host() and _has_nvrtc()):
        return Nvrtc()
    from warplab.compiler.clang.compiler import Clang  # a machine with NVRTC need not load all that

    return Clang()


@cache
def _has_nvrtc() -> bool:
    try:
        Nvrtc().version()
    except KernelError:
        return False
    return True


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
