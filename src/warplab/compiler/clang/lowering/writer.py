"""The state of one function's lowering: its text, its registers, its frame, and which operand holds each value."""

import re
from collections import Counter
from collections.abc import Callable

from warplab.compiler.clang.ir.model import (
    Argument,
    Composite,
    Constant,
    Global,
    IrInstruction,
    UntranslatableError,
    Value,
)
from warplab.compiler.clang.ir.types import POINTER, Type
from warplab.compiler.clang.passes.addresses import pointer_sources
from warplab.ptx.program import align_up

Rule = Callable[["Writer", IrInstruction], None]

REGISTER_PREFIXES = {"pred": "%p", "b8": "%rc", "b16": "%rs", "b32": "%r", "b64": "%rd", "f32": "%f", "f64": "%fd"}
_WINDOWED = ("shared", "local")  # an address in these differs from the generic one
_UNSETTLED = "?"


def ptx_type(type_: Type, letter: str = "b") -> str:
    """`letter` says how an integer is read. One of an odd width lies in the next register, with zeros above it."""
    if type_.bits > 64:
        raise UntranslatableError("128-bit integers")
    if type_.bits == 1:
        return "pred"
    return f"{'f' if type_.kind == 'float' else letter}{8 * type_.size}"


def symbol_of(named: Global) -> str:
    if named.is_private:
        return "$" + re.sub(r"\W", "_", named.name.lstrip("."), flags=re.ASCII)
    return re.sub(r"[^\w$]", lambda sign: "$" if sign[0] == "." else f"${ord(sign[0]):x}", named.name, flags=re.ASCII)


class Writer:
    def __init__(self, function: Global, optimised: bool, rules: dict[str, Rule]) -> None:
        self.function, self.optimised = function, optimised
        self.text: list[str] = []
        self.line: int | None = None
        self.register_counts: Counter[str] = Counter()
        self.frame_size, self.frame_align = 0, 8
        self.frame_offsets: dict[IrInstruction, int] = {}
        self.named: dict[Global, None] = {}  # the variables and functions that the text names
        self._rules = rules
        self._held: dict[Value, list[str]] = {}
        self._in_this_block: dict[Value, str] = {}
        self._written_line: int | None = None
        self._spaces = self._infer_spaces()

    def begin_block(self) -> list[str]:
        self.text, self._in_this_block, self._written_line = [], {}, None
        return self.text

    def lower(self, operation: IrInstruction) -> None:
        if operation.opcode not in self._rules:
            raise UntranslatableError(f"the LLVM instruction {operation.opcode}")
        self._rules[operation.opcode](self, operation)

    def write(self, statement: str) -> None:
        if self.line and self.line != self._written_line:
            self.text.append(f"\t.loc\t1 {self.line} 0")
            self._written_line = self.line
        self.text.append(f"\t{statement}")

    def emit(self, name: str, *operands: str | int) -> None:
        self.write(f"{name} \t{', '.join(map(str, operands))};" if operands else f"{name};")

    def compute(self, name: str, result: Type, *operands: str | int) -> str:
        register = self.register(result)
        self.emit(name, register, *operands)
        return register

    def register(self, type_: Type) -> str:
        kind = ptx_type(type_)
        self.register_counts[kind] += 1
        return f"{REGISTER_PREFIXES[kind]}{self.register_counts[kind]}"

    def registers(self, type_: Type) -> list[str]:
        return [self.register(scalar) for _, scalar in type_.scalars()]

    def reserve(self, size: int, align: int) -> int:
        """Room in the frame. Returns its offset."""
        offset = align_up(self.frame_size, align)
        self.frame_size, self.frame_align = offset + max(size, 1), max(self.frame_align, align)
        return offset

    def hold(self, value: Value, *operands: str) -> None:
        self._held[value] = list(operands)

    def symbol(self, named: Global) -> str:
        self.named[named] = None
        return symbol_of(named)

    def space(self, pointer: Value) -> str:
        """The state space that a pointer is known to be in, or "" for a generic one."""
        if pointer in self._spaces:
            return self._spaces[pointer]
        if isinstance(pointer, Global):
            return pointer.space if pointer.content else ""
        if isinstance(pointer, Argument):
            return "global" if self.function.is_kernel and pointer.type is POINTER else ""
        if isinstance(pointer, IrInstruction) and pointer.opcode == "alloca":
            return "local" if self.optimised else ""  # named arrays are reached from the generic stack pointer
        sources = pointer_sources(pointer)
        is_constant = isinstance(pointer, IrInstruction) and "constant" in pointer.flags
        return self.space(sources[0]) if sources and is_constant else ""

    def operand(self, value: Value, space: str = "") -> str:
        """A scalar. A pointer comes as a generic address, unless its own space is asked for."""
        (operand,) = self._own_operands(value)
        own = self.space(value) if value.type is POINTER else ""
        return self.compute(f"cvta.{own}.u64", POINTER, operand) if own in _WINDOWED and not space else operand

    def operands(self, value: Value) -> list[str]:
        """One for each scalar inside."""
        return self._own_operands(value) if value.type.is_aggregate else [self.operand(value)]

    def in_register(self, value: Value) -> str:
        operand = self.operand(value)
        return operand if operand[0] == "%" else self.compute(f"mov.{ptx_type(value.type)}", value.type, operand)

    def _own_operands(self, value: Value) -> list[str]:
        if isinstance(value, Constant):
            return [self._literal(scalar, value.bits) for _, scalar in value.type.scalars()]
        if isinstance(value, Composite):
            return [operand for member in value.members for operand in self.operands(member)]
        if isinstance(value, Global) or (isinstance(value, IrInstruction) and "constant" in value.flags):
            if value not in self._in_this_block:
                if isinstance(value, Global):
                    self.hold(value, self.compute("mov.u64", POINTER, self.symbol(value)))
                else:
                    self.lower(value)
                self._in_this_block[value] = self._held[value][0]
            return [self._in_this_block[value]]
        if value not in self._held:  # a variable's slot
            self._held[value] = self.registers(value.type)
        return self._held[value]

    def _literal(self, scalar: Type, bits: int | None) -> str:
        if bits is None:
            return self.register(scalar)
        if scalar.kind == "float":
            return f"0f{bits:08X}" if scalar.bits == 32 else f"0d{bits:016X}"
        is_negative = scalar.bits in (32, 64) and bits >> scalar.bits - 1
        return str(bits - (1 << scalar.bits) if is_negative else bits)

    def _infer_spaces(self) -> dict[Value, str]:
        """A derived pointer is in the space that all its sources share. Loops need the guess to be refined."""
        derived = [each for each in self.function.operations() if each.type is POINTER and pointer_sources(each)]
        spaces: dict[Value, str] = dict.fromkeys(derived, _UNSETTLED)
        self._spaces = spaces
        changed = True
        while changed:
            changed = False
            for pointer in derived:
                found = {self.space(source) for source in pointer_sources(pointer)} - {_UNSETTLED}
                space = "" if len(found) > 1 else found.pop() if found else _UNSETTLED
                changed |= space != spaces[pointer]
                spaces[pointer] = space
        return {pointer: space.strip(_UNSETTLED) for pointer, space in spaces.items()}
