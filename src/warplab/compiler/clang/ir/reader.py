"""The text that clang prints, to an `IrModule`. It is read line by line, as it is printed."""

import re
from collections import defaultdict
from dataclasses import replace

from warplab.compiler.clang.ir.metadata import Metadata, unescaped
from warplab.compiler.clang.ir.model import (
    Argument,
    Assembly,
    Block,
    Constant,
    Global,
    IrInstruction,
    IrModule,
    UntranslatableError,
    Value,
)
from warplab.compiler.clang.ir.phrases import CASTS, Names, Phrases
from warplab.compiler.clang.ir.types import BOOLEAN, POINTER, VOID, Type

_ARITHMETIC = frozenset(
    {"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"}
    | {"fadd", "fsub", "fmul", "fdiv", "frem"}
)
_ONLY_FOR_THE_OPTIMISER = re.compile(r"@llvm\.(?:lifetime|assume|experimental\.noalias|invariant|sideeffect|prefetch)")
_DECLARED_VARIABLE = re.compile(r"\s*#dbg_declare\(ptr (%\S+), (!\d+)")
_SWITCH = re.compile(r"^  switch .*?^  \]", re.MULTILINE | re.DOTALL)
_SPACES = {"3": "shared", "4": "const"}


def read_module(text: str, source_name: str) -> IrModule:
    """Lines are kept for the file of this name. Raises `UntranslatableError`."""
    return _Reader(source_name).read(text)


class _Reader:
    def __init__(self, source_name: str) -> None:
        self.names = Names()
        self.metadata = Metadata(source_name)
        self.attribute_groups: dict[str, str] = {}
        self.blocks: dict[str, Block] = {}

    def read(self, text: str) -> IrModule:
        code = []
        for line in _SWITCH.sub(lambda cases: cases[0].replace("\n", " "), text).split("\n"):
            name, _, definition = line.partition(" = ")
            if line.startswith("!"):
                self.metadata.texts[name] = definition
            elif line.startswith("%"):
                self.names.type_texts[name] = definition.removeprefix("type ")
            elif line.startswith("attributes "):
                self.attribute_groups[name.split()[1]] = definition
            elif line:
                code.append(line)
        function = None
        for line in code:
            if function:
                function = self._body_line(function, line)
            elif line.startswith("define "):
                function = self._heading(line)
            elif line.startswith("declare ") and not _ONLY_FOR_THE_OPTIMISER.search(line):
                self._heading(line)
            elif line.startswith("@") and not line.startswith("@llvm."):
                self._variable(line)
        return IrModule(self.names.globals, self.metadata)

    def _variable(self, line: str) -> None:
        phrases = Phrases(line, self.names)
        variable = self.names.global_named(phrases.take())
        space = re.match(r"[^\[{%]*?addrspace\((\d)\)", line)
        words = phrases.words_before_type()
        variable.content, variable.is_private = phrases.type(), "private" in words
        if "external" not in words:
            variable.initializer = phrases.value(variable.content)
        variable.space = _SPACES.get(space[1], "global") if space else "global"
        if variable.is_private and not variable.name.startswith(".str"):
            variable.space = "const"  # a table that the optimiser made, whose loads are no traffic of the reader's
        elif variable.space == "const" and not phrases.after("section"):
            variable.space = "global"  # clang puts all that is `const` there; the prelude marks what is `__constant__`
        variable.align = int(phrases.after("align") or variable.content.align)
        variable.description = phrases.after("!dbg")
        # Layouts follow the order of definition, and a name may have been used before.
        self.names.globals[variable.name] = self.names.globals.pop(variable.name)

    def _heading(self, line: str) -> Global:
        phrases = Phrases(line, self.names)
        words, result = phrases.words_before_type(), phrases.type()
        function = self.names.global_named(phrases.take())
        function.result, function.is_kernel = result, "ptx_kernel" in words
        self.names.locals = {}
        phrases.take()
        while not phrases.accept(")") and not phrases.accept("...") and not phrases.accept("metadata"):
            argument = Argument(phrases.type(), len(function.arguments))
            attributes = phrases.attributes()
            by_value, align = attributes.get("byval"), attributes.get("align")
            argument.by_value = by_value if isinstance(by_value, Type) else None
            argument.align, argument.is_restricted = align if isinstance(align, int) else 1, "noalias" in attributes
            function.arguments.append(argument)
            if phrases.peek()[0] == "%":
                self.names.locals[phrases.take()] = argument
            phrases.accept(",")
        group = next((self.attribute_groups[token] for token in phrases.tokens if token.startswith("#")), "")
        bounds = re.search(r'"nvvm\.maxntid"="([^"]*)"', group)
        function.max_threads, function.is_pure = bounds[1] if bounds else "", "memory(none)" in group
        function.description = phrases.after("!dbg")
        if line.startswith("define "):
            self.blocks = defaultdict(Block)
            function.blocks, function.is_pure = [self.blocks[f"%{len(function.arguments)}"]], False
        return function

    def _body_line(self, function: Global, line: str) -> Global | None:
        if line == "}":
            return None
        if line[0] != " ":
            if not function.blocks[0].operations:  # the first block has a name of its own
                function.blocks.clear()
            function.blocks.append(self.blocks["%" + re.split(r":(?: |$)", line)[0]])
        elif line.startswith("    #"):
            if declared := _DECLARED_VARIABLE.match(line):
                holder = self.names.local_named(declared[1])
                if isinstance(holder, IrInstruction):
                    holder.variable = declared[2]
        elif not _ONLY_FOR_THE_OPTIMISER.search(line):
            function.blocks[-1].operations.append(self._operation(Phrases(line, self.names)))
        return function

    def _operation(self, phrases: Phrases) -> IrInstruction:
        operation: Value = IrInstruction(VOID)
        if phrases.peek(1) == "=":
            operation, _ = self.names.local_named(phrases.take()), phrases.take()
        assert isinstance(operation, IrInstruction)
        operation.line = self.metadata.line(phrases.after("!dbg"))
        opcode = phrases.take()
        operation.opcode = phrases.take() if opcode.endswith("tail") else opcode
        try:
            if operation.opcode in ("br", "switch", "unreachable"):
                self._branch(operation, phrases)
            else:
                operation.flags = phrases.words_before_type()
                self._operands(operation, phrases)
        except UntranslatableError as error:
            raise UntranslatableError(error.feature, operation.line) from None
        except (LookupError, ValueError):  # clang's own extensions reach parts of LLVM that CUDA does not
            raise UntranslatableError(f"this form of the LLVM instruction {operation.opcode}", operation.line) from None
        return operation

    def _operands(self, operation: IrInstruction, phrases: Phrases) -> None:
        opcode = operation.opcode
        if opcode in _ARITHMETIC or opcode in ("icmp", "fcmp"):
            compared = phrases.type()
            first, _, second = phrases.value(compared), phrases.take(), phrases.value(compared)
            truths = replace(compared, members=(BOOLEAN,)) if compared.is_vector else BOOLEAN
            operation.type, operation.operands = compared if opcode in _ARITHMETIC else truths, [first, second]
        elif opcode in ("load", "store", "alloca"):
            self._access(operation, phrases)
        elif opcode == "getelementptr":
            phrases.element_address(operation)
        elif opcode in CASTS:
            operation.operands, _, operation.type = [phrases.typed_value()], phrases.take(), phrases.type()
        elif opcode == "call":
            self._call(operation, phrases)
        elif opcode == "phi":
            operation.type = phrases.type()
            while phrases.accept("["):
                operation.operands.append(phrases.value(operation.type))
                operation.blocks.append(self.blocks[phrases.peek(1)])
                phrases.position += 3
                phrases.more()
        elif opcode in ("select", "fneg", "freeze", "ret", "shufflevector") or opcode.startswith(("extract", "insert")):
            self._listed(operation, phrases)
        else:
            raise UntranslatableError(f"the LLVM instruction {opcode}")

    def _listed(self, operation: IrInstruction, phrases: Phrases) -> None:
        """Typed values, and then the indices of a member."""
        types: list[Type] = []
        while not phrases.accept("void") and (not types or phrases.more()):
            if phrases.peek().isdigit():
                operation.indices += (int(phrases.take()),)
            else:
                types.append(phrases.type())
                operation.operands.append(phrases.value(types[-1]))
        if operation.opcode != "ret":
            operation.type = types[operation.opcode == "select"]
        if operation.opcode == "extractelement":
            operation.type = types[0].members[0]
        elif operation.opcode == "shufflevector":
            operation.type = replace(types[0], length=types[2].length)
        for index in operation.indices if operation.opcode == "extractvalue" else ():
            operation.type = operation.type.member(index)[1]

    def _access(self, operation: IrInstruction, phrases: Phrases) -> None:
        if "atomic" in operation.flags:
            raise UntranslatableError("clang's own atomic built-ins")
        if operation.opcode == "alloca":
            operation.type, operation.pointee = POINTER, phrases.type()
            if phrases.more():
                raise UntranslatableError("stack allocation with alloca")
        elif operation.opcode == "load":
            operation.type, _, operation.operands = phrases.type(), phrases.take(), [phrases.typed_value()]
        else:
            stored, _, address = phrases.typed_value(), phrases.take(), phrases.typed_value()
            operation.operands = [address, stored]
        operation.align = int(phrases.after("align"))

    def _call(self, operation: IrInstruction, phrases: Phrases) -> None:
        operation.type = phrases.type()
        if phrases.accept("("):  # the parameters of a function that takes any number
            while phrases.take() != "...":
                pass
            phrases.take()
        if phrases.accept("asm"):
            while phrases.peek()[0] != '"':
                phrases.take()
            template, _, constraints = (unescaped(phrases.take()[1:-1]).decode(errors="replace") for _ in range(3))
            operation.operands = [Assembly(VOID, template, constraints.split(","))]
        else:
            operation.operands = [phrases.value(POINTER)]
        phrases.take()
        aligns = []
        while not phrases.accept(")"):
            type_ = phrases.type()
            align = phrases.attributes().get("align")
            aligns.append(align if isinstance(align, int) else 1)
            operation.operands.append(phrases.value(type_))
            phrases.accept(",")
        operation.indices = tuple(aligns)

    def _branch(self, operation: IrInstruction, phrases: Phrases) -> None:
        if operation.opcode != "unreachable" and phrases.peek() != "label":
            operation.operands = [phrases.typed_value()]
        while (token := phrases.peek()) and token[0] != "!":
            if phrases.accept("label"):
                operation.blocks.append(self.blocks[phrases.take()])
            elif token[0] == "i":
                case = phrases.typed_value()
                assert isinstance(case, Constant)
                operation.indices += (case.bits or 0,)
            else:
                phrases.take()
