"""Addresses as sums, so that two of them can be seen to lie a fixed distance apart."""

from dataclasses import dataclass

from warplab.compiler.clang.ir.model import Argument, Constant, Global, IrInstruction, Value, is_operation, wrapped

Terms = dict[Value, int]  # each value's factor
_DEEPEST = 12


@dataclass(frozen=True)
class AddressBase:
    """The part of an address that is not constant."""

    base: Value
    terms: frozenset[tuple[Value, int]]

    @property
    def align(self) -> int:
        base = self.base.align if isinstance(self.base, Global) else 1
        return min([base, *((factor & -factor) * _known_factor(value) for value, factor in self.terms)])


class Addresses:
    def __init__(self, function: Global) -> None:
        self._is_kernel = function.is_kernel
        self._sums: dict[Value, tuple[Terms, int]] = {}
        self._objects: dict[Value, Value | None] = {}

    def of(self, access: IrInstruction) -> tuple[AddressBase, int]:
        pointer, offset = access.operands[0], access.offset
        terms: Terms = {}
        while isinstance(pointer, IrInstruction) and pointer.opcode in ("getelementptr", "addrspacecast"):
            offset += pointer.offset
            for index, scale in zip(pointer.operands[1:], pointer.scales, strict=True):
                more, constant = self._sum(index, 0)
                terms, offset = _added(terms, more, scale), offset + constant * scale
            pointer = pointer.operands[0]
        return AddressBase(pointer, frozenset(terms.items())), offset

    def may_overlap(self, one: AddressBase, other: AddressBase) -> bool:
        objects = self._object(one.base), self._object(other.base)
        if objects[0] is objects[1] or not objects[0] or not objects[1]:
            return True
        if all(isinstance(each, Global) for each in objects):  # every `extern __shared__` array starts at one place
            return all(isinstance(each, Global) and each.initializer is None for each in objects)
        return not any(self._stands_apart(each) for each in objects)

    def _stands_apart(self, memory: Value | None) -> bool:
        if isinstance(memory, Global):
            return memory.space == "const" or (memory.space == "shared" and self._is_kernel)
        return memory.is_restricted if isinstance(memory, Argument) else True

    def _object(self, base: Value) -> Value | None:
        """The one argument or variable that a pointer is derived from, on every path."""
        if base not in self._objects:
            seen, pending, roots = {base}, [base], []
            while pending:
                sources = pointer_sources(pointer := pending.pop())
                roots += [] if sources else [pointer]
                pending += [source for source in sources if source not in seen]
                seen.update(sources)
            is_known = len(roots) == 1 and (isinstance(roots[0], Argument | Global) or is_operation(roots[0], "alloca"))
            self._objects[base] = roots[0] if is_known else None
        return self._objects[base]

    def _sum(self, value: Value, depth: int) -> tuple[Terms, int]:
        if isinstance(value, Constant):
            return {}, value.signed
        if value not in self._sums:
            is_open = isinstance(value, IrInstruction) and depth < _DEEPEST and value.type.bits >= 32
            terms, constant = (is_open and isinstance(value, IrInstruction) and self._opened(value, depth + 1)) or (
                {value: 1},
                0,
            )
            self._sums[value] = terms, wrapped(constant, value.type.bits)
        return self._sums[value]

    def _opened(self, operation: IrInstruction, depth: int) -> tuple[Terms, int] | None:
        """A 32-bit index is taken not to wrap: of two that wrap apart, one lies outside any array here."""
        opcode, last = operation.opcode, operation.operands[-1] if operation.operands else None
        if opcode in ("sext", "zext") and last and last.type.bits == 32:
            return self._sum(last, depth)
        if opcode in ("add", "sub") or (opcode == "or" and "disjoint" in operation.flags):
            (terms, constant), (more, other) = (self._sum(operand, depth) for operand in operation.operands)
            sign = -1 if opcode == "sub" else 1
            return _added(terms, more, sign), constant + sign * other
        if opcode in ("mul", "shl") and isinstance(last, Constant):
            factor = last.signed if opcode == "mul" else 1 << (last.signed & 63)
            terms, constant = self._sum(operation.operands[0], depth)
            return _added({}, terms, factor), constant * factor
        return None


def pointer_sources(pointer: Value) -> list[Value]:
    """The pointers that this one is a step from, or a choice among."""
    if not isinstance(pointer, IrInstruction):
        return []
    if pointer.opcode in ("getelementptr", "addrspacecast", "freeze"):
        return pointer.operands[:1]
    return pointer.operands if pointer.opcode == "phi" else pointer.operands[1:] if pointer.opcode == "select" else []


def _added(terms: Terms, more: Terms, factor: int) -> Terms:
    total = {**terms, **{value: terms.get(value, 0) + factor * own for value, own in more.items()}}
    return {value: own for value, own in total.items() if own}


def _known_factor(value: Value) -> int:
    mask = value.operands[1] if isinstance(value, IrInstruction) and value.opcode == "and" else None
    return mask.bits & -mask.bits if isinstance(mask, Constant) and mask.bits else 1
