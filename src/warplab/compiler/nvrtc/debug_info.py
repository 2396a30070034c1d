"""Signatures, variables and local arrays, from the debug data of a `-G` build."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from warplab.compiler.mangling import demangle, symbols_of_static
from warplab.compiler.nvrtc.driver import SOURCE_NAME
from warplab.compiler.nvrtc.dwarf import At, Entry, Expression, Tag, offset_in, read_entries
from warplab.compiler.signatures import DEEPEST_STRUCT, CType, Member, Parameter, Signature, VariableInfo
from warplab.compiler.source.probes import PROBE_PREFIX

_VOID = CType("void", "opaque", 0)
_KIND_OF_ENCODING = {0x02: "b", 0x04: "f", 0x05: "i", 0x06: "i", 0x07: "u", 0x08: "u", 0x10: "u"}
_QUALIFIERS = (Tag.CONST, Tag.VOLATILE, Tag.RESTRICT, Tag.TYPEDEF)

Enclosing = frozenset[Entry]  # the structs whose members are being described


class DebugInfo:
    def __init__(self, ptx: str) -> None:
        self._entries = read_entries(ptx)
        self._source_files = {int(n) for n in re.findall(rf'\.file\s+(\d+) "{re.escape(SOURCE_NAME)}"', ptx)}
        self._types: dict[tuple[Entry, Enclosing], CType] = {}

    def signatures(self, symbols: Iterable[str]) -> dict[str, Signature]:
        wanted = set(symbols)
        found = {}
        for function in self._entries:
            if function.tag == Tag.FUNCTION and (symbol := _symbol_of(function)) in wanted:
                parameters = tuple(
                    Parameter(entry.get(At.NAME) or "", self._type(entry.get(At.TYPE)), self._line(entry))
                    for entry in function.children_tagged(Tag.PARAMETER)
                )
                found[symbol] = Signature(function.get(At.NAME), symbol, parameters, self._line(function))
        return found

    def variables(self, sizes: dict[str, int]) -> dict[str, VariableInfo]:
        """Describe those of these symbols, given with their sizes, that the reader declared."""
        found = {}
        for entry in self._entries:
            if entry.tag != Tag.VARIABLE:
                continue
            name, location = entry.get(At.NAME) or "", entry.attributes.get(At.LOCATION)
            if name.startswith(PROBE_PREFIX):
                variable = self._variable(entry, name.removeprefix(PROBE_PREFIX), entry.get(At.TYPE).get(At.TYPE))
                for symbol in symbols_of_static(variable.name, _enclosing_function(entry), sizes):
                    if symbol not in found and sizes[symbol] == variable.size:
                        found[symbol] = variable
                        break
            elif isinstance(location, Expression) and location.symbol in sizes and self._line(entry):
                found[location.symbol] = self._variable(entry, demangle(name), entry.get(At.TYPE))
        return found

    def local_arrays(self) -> dict[str, list[tuple[str, int, int, int]]]:
        """For each function's depot of local memory: name, offset, size and element size of the arrays in it."""
        depots: dict[str, dict[int, tuple[str, int, int, int]]] = {}
        for entry in self._entries:
            location = entry.attributes.get(At.LOCATION)
            if isinstance(location, Expression) and location.symbol and location.symbol.startswith("__local_depot"):
                declared = self._type(entry.get(At.TYPE))
                if declared.category == "array" and declared.target and declared.size:
                    offset = offset_in(location)
                    array = (entry.get(At.NAME) or "array", offset, declared.size, declared.target.size)
                    depots.setdefault(location.symbol, {})[offset] = array
        return {symbol: [arrays[offset] for offset in sorted(arrays)] for symbol, arrays in depots.items()}

    def _line(self, entry: Entry) -> int | None:
        return entry.get(At.LINE) if entry.get(At.FILE) in self._source_files else None

    def _variable(self, entry: Entry, name: str, type_entry: Entry | None) -> VariableInfo:
        declared = self._type(type_entry)
        element = declared.target if declared.category == "array" and declared.target else declared
        return VariableInfo(name, element, declared.shape, self._line(entry))

    def _type(self, entry: Entry | None, within: Enclosing = frozenset()) -> CType:
        if entry is None:
            return _VOID
        if (entry, within) not in self._types:
            self._types[entry, within] = self._describe(entry, within)
        return self._types[entry, within]

    def _describe(self, entry: Entry, within: Enclosing) -> CType:
        name, size = entry.get(At.NAME) or "", entry.get(At.BYTE_SIZE) or 0
        if entry.tag in _QUALIFIERS:
            inner = self._type(entry.get(At.TYPE), within)
            return replace(inner, name=name or inner.name, const=inner.const or entry.tag == Tag.CONST)
        if entry.tag in (Tag.POINTER, Tag.REFERENCE):
            target = self._type(entry.get(At.TYPE), within)
            sign = "&" if entry.tag == Tag.REFERENCE else "*"
            return CType(f"{'const ' * target.const}{target.name}{sign}", "pointer", 8, target=target)
        if entry.tag == Tag.ARRAY:
            return self._array(entry, within)
        if entry.tag == Tag.BASE_TYPE and entry.get(At.ENCODING) in _KIND_OF_ENCODING and size in (1, 2, 4, 8):
            return CType(name, "number", size, np.dtype(f"{_KIND_OF_ENCODING[entry.get(At.ENCODING)]}{size}"))
        if entry.tag == Tag.ENUM and size in (1, 2, 4, 8):
            # The debug data omit the sign. A plain enum is an int, and a narrowed one is nearly always unsigned.
            return CType(name or "enum", "number", size, np.dtype(f"{'u' if size < 4 else 'i'}{size}"))
        if name == "__half":
            return CType(name, "number", 2, np.dtype(np.float16))
        if entry.tag in (Tag.STRUCT, Tag.CLASS, Tag.UNION):
            if entry in within or len(within) > DEEPEST_STRUCT:  # it points at itself
                return _VOID
            inside = within | {entry}
            members = tuple(
                Member(member.get(At.NAME) or "", _member_offset(member), self._type(member.get(At.TYPE), inside))
                for member in entry.children_tagged(Tag.MEMBER, Tag.INHERITANCE)
                if member.get(At.MEMBER_LOCATION) is not None or entry.tag == Tag.UNION
            )
            return CType(name or "struct", "struct", size, members=members)
        return CType(name or "function", "opaque", size)

    def _array(self, entry: Entry, within: Enclosing) -> CType:
        element = self._type(entry.get(At.TYPE), within)
        shape = tuple(_length(axis) for axis in entry.children_tagged(Tag.SUBRANGE))
        if element.category == "array" and element.target:
            shape, element = shape + element.shape, element.target
        name = element.name + "".join(f"[{length or ''}]" for length in shape)
        return CType(name, "array", element.size * math.prod(shape), target=element, shape=shape, const=element.const)


def _length(axis: Entry) -> int:
    if axis.get(At.UPPER_BOUND) is not None:
        return int(axis.get(At.UPPER_BOUND)) + 1
    return axis.get(At.COUNT) or 0


def _member_offset(member: Entry) -> int:
    location = member.get(At.MEMBER_LOCATION)
    return offset_in(location) if isinstance(location, Expression) else location or 0


def _symbol_of(function: Entry) -> str:
    return function.get(At.LINKAGE_NAME) or function.get(At.NAME) or ""


def _enclosing_function(entry: Entry) -> str:
    while entry.parent and entry.tag != Tag.FUNCTION:
        entry = entry.parent
    return _symbol_of(entry)
