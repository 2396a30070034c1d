"""Reads the tree of DWARF entries in a `-G` build.

PTX spells the sections as text, with symbols where an ELF file has relocations, so no ELF library can read them.
"""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any


class Tag(IntEnum):
    ARRAY = 0x01
    CLASS = 0x02
    ENUM = 0x04
    PARAMETER = 0x05
    MEMBER = 0x0D
    POINTER = 0x0F
    REFERENCE = 0x10
    STRUCT = 0x13
    TYPEDEF = 0x16
    UNION = 0x17
    INHERITANCE = 0x1C
    SUBRANGE = 0x21
    BASE_TYPE = 0x24
    CONST = 0x26
    FUNCTION = 0x2E
    VARIABLE = 0x34
    VOLATILE = 0x35
    RESTRICT = 0x37


class At(IntEnum):
    LOCATION = 0x02
    NAME = 0x03
    BYTE_SIZE = 0x0B
    UPPER_BOUND = 0x2F
    ABSTRACT_ORIGIN = 0x31
    COUNT = 0x37
    MEMBER_LOCATION = 0x38
    FILE = 0x3A
    LINE = 0x3B
    ENCODING = 0x3E
    SPECIFICATION = 0x47
    TYPE = 0x49
    LINKAGE_NAME = 0x2007


@dataclass(frozen=True)
class Expression:
    """A location: its bytes, and the PTX symbol in it, if any."""

    code: bytes
    symbol: str | None


@dataclass(eq=False, slots=True)
class Entry:
    tag: int
    parent: "Entry | None"
    attributes: dict[int, Any]
    children: list["Entry"] = field(default_factory=list)

    def get(self, attribute: At) -> Any:
        """An attribute, which an inlined or out-of-line copy takes from its original. References are entries."""
        if attribute in self.attributes:
            return self.attributes[attribute]
        original = self.attributes.get(At.ABSTRACT_ORIGIN) or self.attributes.get(At.SPECIFICATION)
        return original.get(attribute) if original else None

    def children_tagged(self, *tags: Tag) -> list["Entry"]:
        return [child for child in self.children if child.tag in tags]


_NUMBER_WIDTHS = {0x01: 8, 0x05: 2, 0x06: 4, 0x07: 8, 0x0B: 1, 0x0C: 1, 0x0E: 4, 0x17: 4, 0x19: 0}
_REFERENCE_WIDTHS = {0x11: 1, 0x12: 2, 0x13: 4, 0x14: 8}
_BLOCK_LENGTH_WIDTHS = {0x0A: 1, 0x03: 2, 0x04: 4}
_STRING, _BLOCK, _SIGNED, _UNSIGNED, _ADDRESS_REFERENCE, _EXPRESSION = 0x08, 0x09, 0x0D, 0x0F, 0x10, 0x18
_UNIT_HEADER_BYTES = 11


class _Reader:
    def __init__(self, data: bytes, symbols: dict[int, str]) -> None:
        self.data = data
        self.symbols = symbols
        self.position = 0

    def number(self, width: int) -> int:
        self.position += width
        return int.from_bytes(self.data[self.position - width : self.position], "little")

    def variable_number(self) -> int:
        value = shift = 0
        while True:
            byte = self.data[self.position]
            self.position += 1
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value

    def value(self, form: int) -> Any:
        if form in _NUMBER_WIDTHS:
            return self.number(_NUMBER_WIDTHS[form])
        if form == _STRING:
            start, self.position = self.position, self.data.index(0, self.position) + 1
            return self.data[start : self.position - 1].decode(errors="replace")
        if form in _REFERENCE_WIDTHS:
            return self.number(_REFERENCE_WIDTHS[form])
        if form in _BLOCK_LENGTH_WIDTHS:
            return self._expression(self.number(_BLOCK_LENGTH_WIDTHS[form]))
        if form in (_BLOCK, _EXPRESSION):
            return self._expression(self.variable_number())
        if form in (_SIGNED, _UNSIGNED):
            return self.variable_number()
        if form == _ADDRESS_REFERENCE:
            return self.number(8)
        raise ValueError(f"DWARF form {form:#x} is not known")

    def _expression(self, length: int) -> Expression:
        start, self.position = self.position, self.position + length
        return Expression(self.data[start : self.position], self.symbols.get(start + 1))


def read_entries(ptx: str) -> list[Entry]:
    """Every entry, in the order of the file. NVRTC writes a single unit."""
    layouts = _layouts(_section(ptx, "debug_abbrev"))
    reader = _section(ptx, "debug_info")
    reader.position = _UNIT_HEADER_BYTES
    entries: dict[int, Entry] = {}
    references = []
    parent = None
    while reader.position < len(reader.data):
        start = reader.position
        code = reader.variable_number()
        if code == 0:
            parent = parent.parent if parent else None
            continue
        tag, has_children, forms = layouts[code]
        entry = entries[start] = Entry(tag, parent, {name: reader.value(form) for name, form in forms})
        references += [(entry, name) for name, form in forms if form in _REFERENCE_WIDTHS or form == _ADDRESS_REFERENCE]
        if parent:
            parent.children.append(entry)
        if has_children:
            parent = entry
    for entry, name in references:
        entry.attributes[name] = entries.get(entry.attributes[name])
    return list(entries.values())


def offset_in(expression: Expression) -> int:
    """The constant that a location adds to its base: a member's place in a struct, or a variable's in its depot."""
    code = expression.code[9:] if expression.symbol else expression.code
    plus_constant = 0x23
    return _Reader(code[1:], {}).variable_number() if code and code[0] == plus_constant else 0


def _section(ptx: str, name: str) -> _Reader:
    data = bytearray()
    symbols = {}
    if section := re.search(rf"\.section\s+\.{name}\s*\{{([^}}]*)", ptx):
        for run, bits, operand in re.findall(r"((?:\.b8 [\d,]+\n)+)|\.b(\d+) (\S+)", section[1]):
            if run:
                data += bytes(map(int, run.replace(".b8", "").replace(",", " ").split()))
                continue
            if not operand.isdigit():
                symbols[len(data)] = operand
                operand = operand.partition("+")[2] or "0"
            data += int(operand).to_bytes(int(bits) // 8, "little")
    return _Reader(bytes(data), symbols)


def _layouts(reader: _Reader) -> dict[int, tuple[int, bool, list[tuple[int, int]]]]:
    layouts = {}
    while reader.position < len(reader.data) and (code := reader.variable_number()):
        tag, has_children = reader.variable_number(), bool(reader.number(1))
        forms = list(iter(lambda: (reader.variable_number(), reader.variable_number()), (0, 0)))
        layouts[code] = (tag, has_children, forms)
    return layouts
