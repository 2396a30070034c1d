"""Signatures, variables and local arrays, from the metadata of the build as written."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from warplab.compiler.clang.ir.metadata import Node
from warplab.compiler.clang.ir.model import Global, IrModule
from warplab.compiler.clang.lowering.functions import LoweredFunction
from warplab.compiler.clang.lowering.writer import symbol_of
from warplab.compiler.clang.shared_objects import BARE_PREFIX
from warplab.compiler.mangling import demangle
from warplab.compiler.signatures import DEEPEST_STRUCT, CType, Member, Parameter, Signature, VariableInfo
from warplab.compiler.source.probes import PROBE_PREFIX

_VOID = CType("void", "opaque", 0)
_KINDS = {
    "boolean": "b",
    "float": "f",
    "signed": "i",
    "signed_char": "i",
    "unsigned": "u",
    "unsigned_char": "u",
    "UTF": "u",
}
_QUALIFIERS = ("const_type", "volatile_type", "restrict_type", "typedef")
_POINTERS = {"pointer_type": "*", "reference_type": "&", "rvalue_reference_type": "&&"}

Enclosing = frozenset[str]  # the structs whose members are being described


class DebugInfo:
    def __init__(self, module: IrModule) -> None:
        self._globals, self._metadata = list(module.globals.values()), module.metadata
        self._types: dict[tuple[str, Enclosing], CType] = {}
        self._locals = list(module.metadata.all_of("DILocalVariable"))

    def signatures(self) -> dict[str, Signature]:
        arguments: dict[str, dict[int, Node]] = defaultdict(dict)
        for variable in self._locals:
            if variable["arg"]:
                arguments[variable["scope"]][variable.number("arg")] = variable
        found = {}
        for kernel in (each for each in self._globals if each.is_kernel and each.blocks):
            node, symbol = self._metadata[kernel.description], symbol_of(kernel)
            parameters = tuple(
                Parameter(each["name"], self._type(each["type"]), self._metadata.declared_line(each))
                for _, each in sorted(arguments[kernel.description].items())
            )
            found[symbol] = Signature(node["name"], symbol, parameters, self._metadata.declared_line(node))
        return found

    def variables(self) -> dict[str, VariableInfo]:
        """Those that the reader declared. `extern __shared__` ones have no metadata, but their probes do."""
        probes = {node["name"]: node for node in reversed(self._locals)}
        found = {}
        for variable in (each for each in self._globals if each.content and not each.is_private):
            name, node = demangle(variable.name), self._metadata[self._metadata[variable.description]["var"]]
            if name.startswith(BARE_PREFIX) and node.kind:
                (value,) = self._type(node["type"]).members
                found[symbol_of(variable)] = self._variable(name.removeprefix(BARE_PREFIX), node, value.type)
            elif self._metadata.declared_line(node):
                found[symbol_of(variable)] = self._variable(node["name"], node, self._type(node["type"]))
            elif variable.space == "shared" and variable.initializer is None:
                probe = probes.get(PROBE_PREFIX + name)
                declared = self._type(probe["type"]).target if probe else _guessed_type(variable)
                if declared:
                    found[symbol_of(variable)] = self._variable(name, probe or node, declared)
        return found

    def local_arrays(self, functions: list[LoweredFunction]) -> dict[str, list[tuple[str, int, int, int]]]:
        depots: dict[str, list[tuple[str, int, int, int]]] = {}
        for function in functions:
            for alloca, offset in function.frame_offsets.items():
                node = self._metadata[alloca.variable]
                declared = self._type(node["type"])
                if declared.category == "array" and declared.target and declared.size:
                    array = (node["name"] or "array", offset, declared.size, declared.target.size)
                    depots.setdefault(function.depot, []).append(array)
        return depots

    def _variable(self, name: str, node: Node, declared: CType) -> VariableInfo:
        element = declared.target if declared.category == "array" and declared.target else declared
        return VariableInfo(name, element, declared.shape, self._metadata.declared_line(node))

    def _type(self, reference: str, within: Enclosing = frozenset()) -> CType:
        if (reference, within) not in self._types:
            node = self._metadata[reference]
            self._types[reference, within] = self._describe(node, within) if node.kind else _VOID
        return self._types[reference, within]

    def _describe(self, node: Node, within: Enclosing) -> CType:
        name, size, tag = node["name"], node.number("size") // 8, node["tag"].removeprefix("DW_TAG_")
        if tag in _QUALIFIERS:
            inner = self._type(node["baseType"], within)
            return replace(inner, name=name or inner.name, const=inner.const or tag == "const_type")
        if tag in _POINTERS:
            target = self._type(node["baseType"], within)
            return CType(f"{'const ' * target.const}{target.name}{_POINTERS[tag]}", "pointer", 8, target=target)
        if tag == "array_type":
            return self._array(node, within)
        if (kind := _KINDS.get(node["encoding"].removeprefix("DW_ATE_"))) and size in (1, 2, 4, 8):
            return CType(name, "number", size, np.dtype(f"{kind}{size}"))
        if tag == "enumeration_type":
            # Clang makes a plain enum unsigned where it can. NVRTC, and people, take it for an int.
            return CType(
                name or "enum",
                "number",
                size,
                np.dtype(f"i{size}") if size >= 4 else self._type(node["baseType"]).dtype,
            )
        if name == "__half":
            return CType(name, "number", 2, np.dtype(np.float16))
        if tag in ("structure_type", "class_type", "union_type"):
            if (node["identifier"] or node["elements"]) in within or len(
                within
            ) > DEEPEST_STRUCT:  # it points at itself
                return _VOID
            members = tuple(
                Member(
                    member["name"],
                    self._offset(member),
                    self._type(member["baseType"], within | {node["identifier"] or node["elements"]}),
                )
                for member in self._metadata.members(node["elements"])
                if member["tag"] in ("DW_TAG_member", "DW_TAG_inheritance") and "Static" not in member["flags"]
            )
            return CType(name or "struct", "struct", size, members=members)
        return CType(name or "function", "opaque", size)

    def _offset(self, member: Node) -> int:
        """A bit field has that of its word."""
        bits = member["extraData"].split()[-1] if "BitField" in member["flags"] else member["offset"]
        return int(bits or 0) // 8

    def _array(self, node: Node, within: Enclosing) -> CType:
        element = self._type(node["baseType"], within)
        shape = tuple(axis.number("count") for axis in self._metadata.members(node["elements"]))
        if element.category == "array" and element.target:
            shape, element = shape + element.shape, element.target
        name = element.name + "".join(f"[{length or ''}]" for length in shape)
        return CType(name, "array", element.size * math.prod(shape), target=element, shape=shape, const=element.const)


def _guessed_type(variable: Global) -> CType | None:
    """Outside a function there is no probe. The IR tells a float from an integer, though not its sign."""
    element = variable.content.members[0] if variable.content and variable.content.kind == "array" else None
    if element is None or element.kind not in ("int", "float"):
        return None
    dtype = np.dtype(f"{element.kind[0]}{element.size}")
    name = {"f4": "float", "f8": "double", "i1": "char", "i2": "short", "i4": "int"}.get(dtype.str[1:], "long long")
    return CType(f"{name}[]", "array", 0, target=CType(name, "number", element.size, dtype), shape=(0,))
