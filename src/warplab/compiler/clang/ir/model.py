"""A module of IR: values that refer to each other directly, so that a pass can rewrite them in place."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from warplab.compiler.clang.ir.metadata import Metadata
from warplab.compiler.clang.ir.types import POINTER, VOID, Type, integer


class UntranslatableError(Exception):
    """Valid IR that has no lowering. `feature` names it for the reader."""

    def __init__(self, feature: str, line: int | None = None) -> None:
        super().__init__(feature)
        self.feature, self.line = feature, line


@dataclass(eq=False)
class Value:
    type: Type


@dataclass(eq=False)
class Constant(Value):
    """A scalar's bits, unsigned. An aggregate that is not a `Composite` is all zeros, or undefined."""

    bits: int | None  # None where it is undefined

    @property
    def signed(self) -> int:
        return wrapped(self.bits or 0, self.type.bits)


@dataclass(eq=False)
class Composite(Value):
    members: list[Value]


@dataclass(eq=False)
class Argument(Value):
    index: int
    by_value: Type | None = None  # a struct, of which this is the address
    align: int = 1
    is_restricted: bool = False


@dataclass(eq=False)
class IrInstruction(Value):
    """An instruction, or a constant expression, which stands in no block.

    Opcodes are LLVM's, and a few that the passes bring in:
      parameter    a piece of a kernel's struct argument, at `offset`
      slot         a variable in a register, which `get` reads and `set` writes
      load_vector  one access for the members of its struct type; `store_vector` has them as operands
    A `getelementptr` adds `offset`, and each index times its scale. A load or store adds `offset` to its address.
    The address is the first operand of each access, and the callee that of a call.
    """

    opcode: str = ""
    operands: list[Value] = field(default_factory=list)
    flags: frozenset[str] = frozenset()  # such as nsw, volatile, contract, and a comparison's predicate
    line: int | None = None
    align: int = 1
    offset: int = 0
    scales: tuple[int, ...] = ()
    pointee: Type = VOID  # of an alloca or a getelementptr
    indices: tuple[int, ...] = ()  # of a member; a switch's cases; the alignments of a call's arguments
    blocks: list["Block"] = field(default_factory=list)  # where a branch goes, the default first; a phi's sources
    variable: str = ""  # the metadata of the reader's variable that an alloca holds
    origin: "IrInstruction | None" = None  # the wider access of which this is a piece


@dataclass(eq=False)
class Assembly(Value):
    template: str
    constraints: list[str]


@dataclass(eq=False)
class Block:
    operations: list[IrInstruction] = field(default_factory=list)


@dataclass(eq=False)
class Global(Value):
    """A variable or a function. As a value it is its address."""

    name: str = ""
    description: str = ""  # its metadata

    # A variable has these.
    content: Type | None = None
    space: str = "global"
    align: int = 1
    initializer: Value | None = None  # None where it is `extern`
    is_private: bool = False  # made up by the compiler

    # A function has these.
    result: Type = VOID
    arguments: list[Argument] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    is_kernel: bool = False
    is_pure: bool = False  # it touches no memory
    max_threads: str = ""

    def operations(self) -> Iterator[IrInstruction]:
        for block in self.blocks:
            yield from block.operations

    def substitute(self, replacements: dict[Value, Value]) -> None:
        """Drop these operations, and give their users the other values."""
        for block in self.blocks if replacements else ():
            block.operations = [each for each in block.operations if each not in replacements]
            for operation in block.operations:
                for position, operand in enumerate(operation.operands):
                    while operand in replacements:
                        operand = operation.operands[position] = replacements[operand]


@dataclass
class IrModule:
    globals: dict[str, Global]
    metadata: Metadata


class Builder:
    """Appends operations that stand for another, on its line."""

    def __init__(self, operations: list[IrInstruction], line: int | None) -> None:
        self.operations, self.line = operations, line

    def add(self, opcode: str, result: Type, *operands: Value | int, flag: str = "") -> IrInstruction:
        """A number among the operands has the type of the last value among them."""
        like = next((each.type for each in reversed(operands) if isinstance(each, Value)), result)
        values = [number(like, each) if isinstance(each, int) else each for each in operands]
        self.operations.append(IrInstruction(result, opcode, values, frozenset(flag.split()), self.line))
        return self.operations[-1]

    def aggregate(self, type_: Type, members: list[Value]) -> Value:
        whole: Value = Constant(type_, None)
        for index, member in enumerate(members):
            whole = inserted = self.add("insertvalue", type_, whole, member)
            inserted.indices = (index,)
        return whole

    def member(self, aggregate: Value, index: int) -> Value:
        extracted = self.add("extractvalue", aggregate.type.member(index)[1], aggregate)
        extracted.indices = (index,)
        return extracted

    def resized(self, value: Value, type_: Type) -> Value:
        """The same bits, cut short or filled with zeros."""
        growth = type_.bits - value.type.bits
        return (
            value
            if value.type == type_
            else self.add("zext" if growth > 0 else "trunc" if growth else "bitcast", type_, value)
        )

    def joined(self, parts: list[tuple[int, Value]], type_: Type) -> Value:
        """A scalar from integers, each with the position of its lowest bit. The first is at 0."""
        word = integer(type_.bits)
        whole = self.resized(parts[0][1], word)
        for position, part in parts[1:]:
            whole = self.add("or", word, whole, self.add("shl", word, self.resized(part, word), position))
        return self.resized(whole, type_)


def number(type_: Type, value: int) -> Constant:
    return Constant(type_, value % (1 << type_.bits))


def wrapped(value: int, bits: int) -> int:
    """As a signed number of this width."""
    half = 1 << bits >> 1
    return (value + half) % (1 << bits) - half


def root_and_offset(pointer: Value) -> tuple[Value, int]:
    """See through casts and constant steps."""
    offset = 0
    while isinstance(pointer, IrInstruction) and pointer.opcode in ("getelementptr", "addrspacecast"):
        if len(pointer.operands) > 1:
            break
        offset += pointer.offset
        pointer = pointer.operands[0]
    return pointer, offset


def is_operation(value: Value, *opcodes: str) -> bool:
    return isinstance(value, IrInstruction) and value.opcode in opcodes


def callee_name(operation: IrInstruction) -> str:
    """Empty for anything but a direct call."""
    callee = operation.operands[0] if operation.opcode == "call" else None
    return callee.name if isinstance(callee, Global) else ""


def declare_function(name: str) -> Global:
    return Global(POINTER, name, is_pure=True)


def has_effect(operation: IrInstruction) -> bool:
    """Whether it must run even if nothing uses its result."""
    if operation.opcode == "call":
        callee = operation.operands[0]
        return not (isinstance(callee, Global) and callee.is_pure)
    return operation.type is VOID or "volatile" in operation.flags
