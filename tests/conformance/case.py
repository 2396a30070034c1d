"""One launch of one kernel, which runs the same way on CuPy and on the stand-in."""

import hashlib
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .inputs import BLOCK, Seeded

KERNELS = Path(__file__).parent / "kernels"


@dataclass(frozen=True)
class ConformanceCase:
    """With no `rtol`, floats must agree bit for bit, but for the payload of a NaN. Integers always must.

    `counters=False` is for a kernel whose traffic depends on timing, or on choices that the assembler makes.
    """

    name: str
    grid: tuple
    block: tuple
    draw: Callable
    shared_mem: int = 0
    rtol: float = 0.0
    atol: float = 0.0
    counters: bool = True
    expression: str | None = None
    constants: dict = field(default_factory=dict)

    @property
    def source(self):
        return (KERNELS / f"{self.name}.cu").read_text()

    def arguments(self):
        return self.draw(Seeded(zlib.crc32(self.name.encode())))

    def fingerprint(self):
        return fingerprint(
            self.source, (self.grid, self.block, self.shared_mem), [*self.arguments(), *self.constants.values()]
        )

    def kernel(self, cp, options=()):
        if not (self.expression or self.constants):
            return cp.RawKernel(self.source, self.name, options=options)
        expressions = [self.expression] if self.expression else None
        module = cp.RawModule(code=self.source, options=options, name_expressions=expressions)
        for name, values in self.constants.items():
            cp.ndarray(values.shape, values.dtype, module.get_global(name)).set(values)
        return module.get_function(self.expression or self.name)


def table(name, draw_operands, outputs, **settings):
    """A kernel with a thread for each set of operands, which fills one row of each (dtype, columns) in `outputs`."""

    def draw(seeded):
        operands = draw_operands(seeded)
        return [*operands, *(np.zeros((len(operands[0]), columns), dtype) for dtype, columns in outputs)]

    threads = len(draw_operands(Seeded(0))[0])
    return ConformanceCase(name, (threads // BLOCK,), (BLOCK,), draw, **settings)


def fingerprint(source, launch, arguments):
    """Changes with the code, the launch or the inputs, but not with comments or spacing."""
    code = re.sub(r"//.*|\s+", "", source)
    digest = hashlib.sha256(f"{code}{launch}".encode())
    for argument in arguments:
        digest.update(argument.tobytes())
    return digest.hexdigest()[:16]


def upload(cp, arguments):
    return tuple(cp.asarray(value) if isinstance(value, np.ndarray) else value for value in arguments)
