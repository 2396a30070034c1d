"""LLVM's types, laid out as on a 64-bit NVIDIA card."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

from warplab.ptx.program import align_up


@dataclass(frozen=True)
class Type:
    kind: Literal["void", "int", "float", "pointer", "array", "struct"]
    bits: int = 0  # of a scalar
    members: tuple["Type", ...] = ()  # of a struct; an array has one
    length: int = 0  # of an array
    packed: bool = False
    is_vector: bool = False  # an array that is aligned to its size

    @property
    def is_aggregate(self) -> bool:
        return self.kind in ("array", "struct")

    @property
    def count(self) -> int:
        """Of an aggregate's members."""
        return self.length if self.kind == "array" else len(self.members)

    @cached_property
    def align(self) -> int:
        if self.is_aggregate and not self.is_vector:
            return 1 if self.packed else max((member.align for member in self.members), default=1)
        return self.size

    @cached_property
    def size(self) -> int:
        """In an array or a register. An `i24` has 4 bytes there, though an access touches only 3."""
        if self.kind == "array":
            return self.length * self.members[0].size
        if self.kind == "struct":
            return align_up(self._offsets[-1] + self.members[-1].size, self.align) if self.members else 0
        return 1 << max((self.bits - 1).bit_length() - 3, 0)

    def member(self, index: int) -> tuple[int, "Type"]:
        """Its offset and type."""
        if self.kind == "array":
            return index * self.members[0].size, self.members[0]
        return self._offsets[index], self.members[index]

    def scalars(self, start: int = 0) -> Iterator[tuple[int, "Type"]]:
        """Every number and pointer inside, with its offset."""
        if self.is_aggregate:
            for index in range(self.count):
                offset, member = self.member(index)
                yield from member.scalars(start + offset)
        elif self.kind != "void":
            yield start, self

    @cached_property
    def _offsets(self) -> tuple[int, ...]:
        offsets, end = [], 0
        for member in self.members:
            offsets.append(end if self.packed else align_up(end, member.align))
            end = offsets[-1] + member.size
        return tuple(offsets)


@cache
def integer(bits: int) -> Type:
    return Type("int", bits)


VOID = Type("void")
BOOLEAN = integer(1)
POINTER = Type("pointer", 64)
FLOAT = Type("float", 32)
DOUBLE = Type("float", 64)
