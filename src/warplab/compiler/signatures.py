"""What the reader declared, in the reader's words. PTX itself keeps neither names nor element types."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Category = Literal["number", "pointer", "array", "struct", "opaque"]
DEEPEST_STRUCT = 16  # structs that point at each other would otherwise be described along every path


@dataclass(frozen=True)
class Member:
    name: str
    offset: int
    type: "CType"


@dataclass(frozen=True)
class CType:
    """A C++ type. `name` is spelled as the reader would, without a top-level `const`."""

    name: str
    category: Category  # `void` is opaque; `__half` and enums are numbers; `float4` is a struct
    size: int
    dtype: np.dtype[Any] | None = None  # of a number
    target: "CType | None" = None  # what a pointer points at, or an array's element
    shape: tuple[int, ...] = ()  # of an array; a length that was not given is 0
    members: tuple[Member, ...] = ()
    const: bool = False

    def numbers(self) -> set[np.dtype[Any]]:
        """The dtypes of all the numbers inside. A pointer counts as an address."""
        if self.dtype is not None:
            return {self.dtype}
        if self.category == "pointer":
            return {np.dtype(np.uint64)}
        if self.target is not None:
            return self.target.numbers()
        return {dtype for member in self.members for dtype in member.type.numbers()}


@dataclass(frozen=True)
class Parameter:
    name: str  # empty where the reader gave none
    type: CType
    line: int | None


@dataclass(frozen=True)
class Signature:
    name: str  # as written, with any template arguments
    entry: str  # the PTX symbol
    parameters: tuple[Parameter, ...]
    line: int | None

    def __str__(self) -> str:
        declared = (f"{'const ' * p.type.const}{p.type.name} {p.name}".strip() for p in self.parameters)
        return f"{self.name}({', '.join(declared)})"


@dataclass(frozen=True)
class VariableInfo:
    """A shared, constant or device variable."""

    name: str
    element: CType
    shape: tuple[int, ...]  # () for a single value; (0,) for `extern __shared__`
    line: int | None

    @property
    def size(self) -> int:
        return self.element.size * math.prod(self.shape)
