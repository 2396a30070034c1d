"""A random kernel under a compiler of the test's choice, whatever the environment says."""

import functools

from warplab.compiler.clang.compiler import Clang
from warplab.compiler.module import Module
from warplab.compiler.nvrtc.compiler import Nvrtc
from warplab.compiler.protocol import T4, TranslationUnit

from .generator import generate

CLANG, NVRTC = Clang(), Nvrtc()


class RandomModule(Module):
    """All random kernels have one signature, so no debug build is made only to learn it."""

    def __init__(self, source, compiler):
        super().__init__(TranslationUnit(source), compiler, T4)

    def signature(self, name):
        return _first_module().signature(name)


@functools.cache
def _first_module():
    return Module(TranslationUnit(generate(0).source), NVRTC, T4)
