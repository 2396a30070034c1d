"""Passes rewrite a function's body. Each list says which run on a build, and in which order."""

from warplab.ptx.passes.redundant_loads import eliminate_redundant_loads
from warplab.ptx.program import Pass

AS_ASSEMBLED: tuple[Pass, ...] = (eliminate_redundant_loads,)
"""What the assembler does to optimised PTX, as far as it changes a count."""
