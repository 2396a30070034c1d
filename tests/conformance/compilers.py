"""The same source under a compiler of the test's choice, whatever the environment says."""

import functools

from warplab.compiler.clang.compiler import Clang
from warplab.compiler.module import Module
from warplab.compiler.nvrtc.compiler import Nvrtc
from warplab.compiler.protocol import T4, TranslationUnit

CLANG, NVRTC = Clang(), Nvrtc()


@functools.lru_cache(maxsize=16)
def module_of(source, compiler):
    return Module(TranslationUnit(source), compiler, T4)
