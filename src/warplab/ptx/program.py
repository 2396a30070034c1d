"""A parsed PTX module."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True, slots=True)
class Register:
    number: int
    bits: int  # 1 for a predicate
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Immediate:
    value: int | float
    float_bits: int = 0  # 32 or 64 where `value` is the bit pattern of a float


@dataclass(frozen=True, slots=True)
class Symbol:
    """A module's variable or function, or a special register such as `%tid.x`."""

    name: str


@dataclass(frozen=True, slots=True)
class StackSlot:
    """A local variable, or an argument of a call, as bytes from the start of the function's frame."""

    offset: int


@dataclass(frozen=True, slots=True)
class ParameterSlot:
    """One of the function's own parameters. Its results are numbered after them."""

    index: int


@dataclass(frozen=True, slots=True)
class Address:
    base: "Operand"
    offset: int


@dataclass(frozen=True, slots=True)
class Group:
    """A vector `{a, b}`, a list `(a, b)` or a pair of results `a|b`."""

    members: tuple["Operand", ...]


Operand = Register | Immediate | Symbol | StackSlot | ParameterSlot | Address | Group

CARRY = Register(0, 1)  # the flag that `add.cc` sets and `addc` reads


def registers_in(operand: Operand) -> Iterator[int]:
    if isinstance(operand, Register):
        yield operand.number
    elif isinstance(operand, Address):
        yield from registers_in(operand.base)
    elif isinstance(operand, Group):
        for member in operand.members:
            yield from registers_in(member)


@dataclass(eq=False, slots=True)
class Instruction:
    """Only `bra` and `skip` have a guard: any other guarded instruction is preceded by a `skip` over it."""

    opcode: str
    modifiers: tuple[str, ...]
    operands: tuple[Operand, ...]
    line: int | None  # in the reader's source
    reads: tuple[int, ...] = ()
    writes: tuple[int, ...] = ()
    guard: Register | None = None
    targets: tuple[int, ...] = ()  # positions of the instructions that a branch may go to
    in_header: bool = False  # its own code is a header's, though it may carry the line that it was inlined at

    @property
    def name(self) -> str:
        return ".".join((self.opcode, *self.modifiers))


@dataclass(frozen=True)
class Variable:
    name: str
    space: str
    size: int
    align: int
    extern: bool = False
    item_type: str = "b8"
    initializer: str = ""


@dataclass
class Body:
    instructions: list[Instruction]
    register_bits: list[int]
    locals: dict[str, tuple[int, int]]  # name: offset and size in the frame
    frame_size: int


Pass = Callable[[Body], Body]


@dataclass(eq=False)
class Function:
    name: str
    is_kernel: bool
    params: list[Variable]
    results: list[Variable]
    max_threads: int | None
    names: frozenset[str]  # every identifier in its text
    parse_body: Callable[[], Body]
    passes: tuple[Pass, ...] = ()

    @cached_property
    def body(self) -> Body:
        """Parsed on first use, since headers bring in many functions that a launch never calls."""
        body = self.parse_body()
        for rewrite in self.passes:
            body = rewrite(body)
        return body


@dataclass(eq=False)
class Program:
    functions: dict[str, Function]
    variables: dict[str, Variable]
    undefined: tuple[str, ...] = ()  # functions that are declared, and left to a linker
    local_arrays: dict[str, list[tuple[str, int, int, int]]] = field(default_factory=dict)
    """For each local depot: the reader's arrays in it, as name, offset, size and element size."""

    @property
    def kernels(self) -> dict[str, Function]:
        return {name: function for name, function in self.functions.items() if function.is_kernel}

    def reachable(self, kernel: str) -> list[Function]:
        """The kernel and the functions that it may call, also through a table of pointers."""
        found = {kernel: self.functions[kernel]}
        tables = " ".join(variable.initializer for variable in self.variables.values())
        in_tables = {word.strip("{},") for word in tables.split() if not word[0].isdigit()}
        pending = [found[kernel].names, frozenset(in_tables)]
        while pending:
            for name in sorted(pending.pop() & self.functions.keys() - found.keys()):
                found[name] = self.functions[name]
                pending.append(found[name].names)
        return list(found.values())

    def shared_layout(self, kernel: str) -> list[tuple[Variable, int]]:
        """The kernel's shared variables with their offsets. Dynamic ones all start where the static ones end."""
        shared = [variable for variable in self.variables.values() if variable.space == "shared"]
        if not shared:
            return []
        names = frozenset().union(*(function.names for function in self.reachable(kernel)))
        used = [variable for variable in shared if variable.name in names]
        layout, end = [], 0
        for variable in used:
            if not variable.extern:
                layout.append((variable, align_up(end, variable.align)))
                end = layout[-1][1] + variable.size
        dynamic = [variable for variable in used if variable.extern]
        start = align_up(end, max([16, *(variable.align for variable in dynamic)]))
        return layout + [(variable, start) for variable in dynamic]

    def static_shared_bytes(self, kernel: str) -> int:
        layout = self.shared_layout(kernel)
        return max((offset + variable.size for variable, offset in layout if not variable.extern), default=0)


def align_up(value: int, alignment: int) -> int:
    return -(-value // alignment) * alignment
