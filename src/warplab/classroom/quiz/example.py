"""The small kernel and launch that a question shows, and what its trace says."""

import math
import textwrap
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warplab.analysis.binding.arguments import bind
from warplab.analysis.binding.launch import DeviceView, Kernel
from warplab.analysis.launch_analysis import Analysis
from warplab.analysis.pipeline import analyse
from warplab.compiler.loading import load_module
from warplab.english import listing, plural
from warplab.sim import AddressSpace, ModuleVariables
from warplab.sim.events import AccessKind

Extent = int | tuple[int, int]


def floats(count: int) -> NDArray[np.float32]:
    return np.arange(count, dtype=np.float32)


@dataclass(frozen=True)
class Visit:
    """One thread's read or write of one element."""

    thread: int  # within its block, with x fastest
    index: int
    request: int  # the same for accesses that threads make together


@dataclass
class Example:
    source: str  # of a kernel called k
    grid: Extent
    block: Extent
    arguments: dict[str, NDArray[Any] | int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.source = textwrap.dedent(self.source).strip("\n").rstrip()

    @property
    def launch(self) -> str:
        """The launch in words, with `code` marked."""
        grid, block = _shape(self.grid), _shape(self.block)
        blocks = "1 block" if math.prod(grid) == 1 else f"{' × '.join(map(str, grid))} blocks"
        values = [f"`{name}` = {value}" for name, value in self.arguments.items() if isinstance(value, int)]
        first, *others = ((name, value.size) for name, value in self.arguments.items() if not isinstance(value, int))
        sizes = [
            f"`{first[0]}` has {plural(first[1], 'element')}",
            *(f"`{name}` has {size:,}" for name, size in others),
        ]
        threads = f"{' × '.join(map(str, block))} threads{' (x by y)' * (len(block) > 1)}"
        return f"{blocks} of {threads}{f', with {listing(values)}' if values else ''}. {listing(sizes)}."

    @cached_property
    def trace(self) -> Analysis:
        memory = AddressSpace()
        module = load_module(self.source.replace("__global__", 'extern "C" __global__'))
        values = [v if isinstance(v, int) else DeviceView.copy_of(v, memory) for v in self.arguments.values()]
        return analyse(
            bind(Kernel(module, "k", ModuleVariables(memory)), _shape(self.grid), _shape(self.block), values)
        )

    def line_with(self, text: str) -> int:
        return next(number for number, line in enumerate(self.source.split("\n"), 1) if text in line)

    def visits(
        self, kind: AccessKind, array: str, block: int = 0, threads: Container[int] | None = None
    ) -> list[Visit]:
        """In the order they were made, those outside the array too."""
        return [
            Visit(thread, index, access.time)
            for access in self.trace.log(block).accesses
            if access.kind == kind and access.array.name == array
            for thread, index in zip(access.threads.tolist(), access.indices.tolist(), strict=True)
            if threads is None or thread in threads
        ]

    def elements(
        self, kind: AccessKind, array: str, block: int = 0, threads: Container[int] | None = None
    ) -> list[int]:
        return [visit.index for visit in self.visits(kind, array, block, threads)]

    def count(self, key: str, line: int) -> int:
        """A counter of the code as written, which is the code on the sheet."""
        return self.trace.written_counters.by_line[line][key]

    def output(self, name: str) -> NDArray[Any]:
        array = next(array for array in self.trace.bound.arrays if array.name == name)
        return array.read(self.trace.result.contents(array.allocation))


def _shape(extent: Extent) -> tuple[int, ...]:
    return extent if isinstance(extent, tuple) else (extent,)
