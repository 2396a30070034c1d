"""The parts of a line of IR: types, attributes, constants and names."""

import re
import struct

from warplab.compiler.clang.ir.metadata import unescaped
from warplab.compiler.clang.ir.model import (
    Composite,
    Constant,
    Global,
    IrInstruction,
    UntranslatableError,
    Value,
    number,
)
from warplab.compiler.clang.ir.types import DOUBLE, FLOAT, POINTER, VOID, Type, integer

_TOKEN = re.compile(r'[%@c]?"[^"]*"|[%@!#]?[-+\w.$]+|\S')
_SCALARS = {"void": VOID, "ptr": POINTER, "float": FLOAT, "double": DOUBLE}
_OTHER_SCALARS = {"half": "the type _Float16", "bfloat": "the type __bf16", "fp128": "128-bit floats"}
_LITERALS = {"true": 1, "false": 0, "null": 0, "zeroinitializer": 0, "undef": None, "poison": None}
CASTS = frozenset(
    {"trunc", "zext", "sext", "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast"}
    | {"fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp"}
)
_STARTS_A_VALUE = CASTS | {*_LITERALS, "getelementptr", "add", "sub", "xor", "splat", "asm"}


class Names:
    """What the names of a module, and of the function that is being read, stand for."""

    def __init__(self) -> None:
        self.type_texts: dict[str, str] = {}
        self.types: dict[str, Type] = dict(_SCALARS)
        self.globals: dict[str, Global] = {}
        self.locals: dict[str, Value] = {}

    def global_named(self, token: str) -> Global:
        name = unescaped(token[1:].strip('"')).decode(errors="replace").lstrip("\x01")
        if name not in self.globals:
            self.globals[name] = Global(POINTER, name)
        return self.globals[name]

    def local_named(self, token: str) -> Value:
        """A name may be used before its definition, which then fills the operation in."""
        if token not in self.locals:
            self.locals[token] = IrInstruction(VOID)
        return self.locals[token]


class Phrases:
    """A cursor over the tokens of one line."""

    def __init__(self, text: str, names: Names) -> None:
        self.tokens = [*_TOKEN.findall(text), ""]
        self.position = 0
        self.names = names

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.position + ahead]

    def take(self) -> str:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, token: str) -> bool:
        found = self.tokens[self.position] == token
        self.position += found
        return found

    def more(self) -> bool:
        """Pass a comma, unless only metadata or an alignment follows it."""
        return self.peek() == "," and self.peek(1)[0] != "!" and self.peek(1) != "align" and self.accept(",")

    def after(self, keyword: str) -> str:
        """The token that follows this one, somewhere in the rest of the line."""
        rest = self.tokens[self.position :]
        return rest[rest.index(keyword) + 1] if keyword in rest else ""

    def words_before_type(self) -> frozenset[str]:
        words = set()
        while not self._is_at_type():
            words.add(self.take())
            self._skip_brackets()
        return frozenset(words)

    def attributes(self) -> dict[str, Type | int]:
        """Those between a type and its value."""
        found: dict[str, Type | int] = {}
        while (word := self.peek())[0].isalpha() and word not in _STARTS_A_VALUE and not word.startswith('c"'):
            self.position += 1
            if word == "byval":
                self.take()
                found[word] = self.type()
                self.take()
            else:
                found[word] = int(self.take()) if word == "align" else 1
                self._skip_brackets()
        return found

    def type(self) -> Type:
        token, types = self.take(), self.names.types
        if token in types:
            if self.accept("addrspace"):
                self._skip_brackets()
            return types[token]
        if token == "[" or (token == "<" and self.peek() != "{"):
            length, _, element, _ = int(self.take()), self.take(), self.type(), self.take()
            return Type("array", members=(element,), length=length, is_vector=token == "<")
        if token == "{" or (token == "<" and self.accept("{")):
            members = []
            while not self.accept("}"):
                members.append(self.type())
                self.accept(",")
            return Type("struct", members=tuple(members), packed=token == "<" and self.accept(">"))
        if token[0] == "%":
            text = self.names.type_texts[token]
            types[token] = Type("struct") if text == "opaque" else Phrases(text, self.names).type()
        elif token[0] == "i":
            types[token] = integer(int(token[1:]))
        else:
            raise UntranslatableError(_OTHER_SCALARS.get(token, f"the LLVM type {token}"))
        return types[token]

    def typed_value(self) -> Value:
        type_ = self.type()
        self.attributes()
        return self.value(type_)

    def value(self, type_: Type) -> Value:
        token = self.take()
        first = token[0]
        if first == "%":
            return self.names.local_named(token)
        if first == "@":
            return self.names.global_named(token)
        if token in _LITERALS:
            return Constant(type_, _LITERALS[token])
        if first.isdigit() or first == "-":
            return number(type_, _float_bits(token, type_) if type_.kind == "float" else int(token))
        if token.startswith('c"'):
            return Composite(type_, [Constant(integer(8), byte) for byte in unescaped(token[2:-1])])
        if token == "splat":
            _, member, _ = self.take(), self.typed_value(), self.take()
            return Composite(type_, [member] * type_.count)
        if first in "[{<":
            return self._composite(type_, packed=first == "<" and self.accept("{"))
        return self._expression(type_, token)

    def element_address(self, operation: IrInstruction) -> None:
        """The operands of a `getelementptr`, with its constant steps added up."""
        pointee, _ = self.type(), self.take()
        operation.type, operation.operands = POINTER, [self.typed_value()]
        pointee = Type("array", members=(pointee,))
        while self.more():
            index = self.typed_value()
            if isinstance(index, Constant):
                step, pointee = pointee.member(index.signed)
                operation.offset += step
            else:
                pointee = pointee.members[0]
                operation.operands.append(index)
                operation.scales += (pointee.size,)
        operation.pointee = pointee

    def _composite(self, type_: Type, packed: bool) -> Composite:
        members = []
        while self.peek() not in ("]", "}", ">"):
            members.append(self.typed_value())
            self.accept(",")
        self.position += 1 + packed
        return Composite(type_, members)

    def _expression(self, type_: Type, opcode: str) -> IrInstruction:
        expression = IrInstruction(type_, opcode, flags=frozenset({"constant"}))
        while (word := self.take()) != "(":
            if word == "inrange":
                self._skip_brackets()
        if opcode == "getelementptr":
            self.element_address(expression)
        else:
            expression.operands = [self.typed_value()]
            if self.take() == "to":
                self.type()
            else:
                expression.operands.append(self.typed_value())
        self.take()
        return expression

    def _is_at_type(self) -> bool:
        token = self.peek()
        return (
            token in _SCALARS
            or token in _OTHER_SCALARS
            or token[0] in "%[{<"
            or (token[0] == "i" and token[1:].isdigit())
        )

    def _skip_brackets(self) -> None:
        depth = self.accept("(") + 0
        while depth:
            depth += {"(": 1, ")": -1}.get(self.take(), 0)


def _float_bits(token: str, type_: Type) -> int:
    """A float is written as the double that equals it."""
    double = int(token, 16) if token.startswith("0x") else int.from_bytes(struct.pack("<d", float(token)), "little")
    if type_ is DOUBLE:
        return double
    if double >> 52 & 0x7FF == 0x7FF:  # converting would not keep a NaN's payload
        return double >> 63 << 31 | 0xFF << 23 | double >> 29 & 0x7FFFFF
    return int.from_bytes(struct.pack("<f", *struct.unpack("<d", double.to_bytes(8, "little"))), "little")
