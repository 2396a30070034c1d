"""One function: its heading, its blocks, and the ways between them."""

from dataclasses import dataclass

from warplab.compiler.clang.ir.model import Block, Global, IrInstruction, UntranslatableError
from warplab.compiler.clang.ir.types import BOOLEAN, VOID
from warplab.compiler.clang.lowering import arithmetic, calls, memory
from warplab.compiler.clang.lowering.writer import REGISTER_PREFIXES, Writer, ptx_type, symbol_of

_RULES = {**arithmetic.RULES, **calls.RULES, **memory.RULES}
_RESULT = "$result"


@dataclass(frozen=True)
class LoweredFunction:
    text: str
    named: tuple[Global, ...]
    depot: str
    frame_offsets: dict[IrInstruction, int]  # of its allocas


def lower_function(function: Global, number: int, line: int | None, optimised: bool) -> LoweredFunction:
    """`number` tells its labels and its depot from those of other functions."""
    return _FunctionLowering(function, number, line, optimised).run()


class _FunctionLowering:
    def __init__(self, function: Global, number: int, line: int | None, optimised: bool) -> None:
        self.function, self.line = function, line
        self.writer = Writer(function, optimised, _RULES)
        self.depot = f"__local_depot{number}"
        self.labels = {block: f"$L__BB{number}_{index}" for index, block in enumerate(function.blocks)}
        # Each way into a block leaves a phi's value in a register of its own, so no edge needs a block of moves.
        self.arriving: dict[IrInstruction, list[str]] = {}

    def run(self) -> LoweredFunction:
        writer, texts = self.writer, {}
        for block in _definitions_first(self.function.blocks[0]):
            texts[block] = writer.begin_block()
            writer.line = next((each.line for each in block.operations if each.line), writer.line)
            if block is self.function.blocks[0]:
                writer.line = self.line
                self._read_arguments()
            else:
                writer.text.append(f"{self.labels[block]}:")
            self._lower_block(block)
        body = [line for block in self.function.blocks for line in texts.get(block, ())]
        text = "\n".join([self._heading(), "{", *self._declarations(), *body, "}"])
        return LoweredFunction(text, tuple(writer.named), self.depot, writer.frame_offsets)

    def _heading(self) -> str:
        function = self.function
        parameters = ",\n".join(
            "\t" + calls.declaration(
                memory.parameter_name(function, argument.index),
                (function.is_kernel and argument.by_value) or argument.type,
                argument.align,
            )
            for argument in function.arguments
        )  # fmt: skip
        result = "" if function.result is VOID else f"({calls.declaration(_RESULT, function.result)}) "
        bounds = f"\n.maxntid {function.max_threads}" if function.max_threads else ""
        kind = ".entry " if function.is_kernel else f".func {result}"
        return f".visible {kind}{symbol_of(function)}(\n{parameters}\n){bounds}"

    def _declarations(self) -> list[str]:
        writer = self.writer
        lines = [
            f"\t.reg .{kind} \t{REGISTER_PREFIXES[kind]}<{count + 1}>;"
            for kind, count in writer.register_counts.items()
        ]
        if writer.frame_size:
            lines += [
                f"\t.local .align {writer.frame_align} .b8 \t{self.depot}[{writer.frame_size}];",
                "\t.reg .b64 \t%SP, %SPL;",
                f"\tmov.u64 \t%SPL, {self.depot};",
                "\tcvta.local.u64 \t%SP, %SPL;",
            ]
        return lines

    def _read_arguments(self) -> None:
        for argument in self.function.arguments:
            if not (self.function.is_kernel and argument.by_value):
                name = memory.parameter_name(self.function, argument.index)
                self.writer.hold(argument, *calls.read_parameter(self.writer, name, argument.type))

    def _lower_block(self, block: Block) -> None:
        writer = self.writer
        for operation in block.operations:
            writer.line = operation.line or writer.line
            try:
                if operation.opcode == "phi":
                    writer.hold(
                        operation, *self._moved(operation, writer.registers(operation.type), self._arriving(operation))
                    )
                elif operation is block.operations[-1]:
                    self._leave(block, operation)
                else:
                    writer.lower(operation)
            except UntranslatableError as error:
                raise UntranslatableError(error.feature, writer.line) from None

    def _arriving(self, phi: IrInstruction) -> list[str]:
        if phi not in self.arriving:
            self.arriving[phi] = self.writer.registers(phi.type)
        return self.arriving[phi]

    def _moved(self, phi: IrInstruction, targets: list[str], sources: list[str]) -> list[str]:
        for (_, scalar), target, source in zip(phi.type.scalars(), targets, sources, strict=True):
            self.writer.emit(f"mov.{ptx_type(scalar)}", target, source)
        return targets

    def _leave(self, block: Block, ending: IrInstruction) -> None:
        writer = self.writer
        for phi in (
            each for successor in dict.fromkeys(ending.blocks) for each in successor.operations if each.opcode == "phi"
        ):
            value, space = phi.operands[phi.blocks.index(block)], writer.space(phi)
            self._moved(phi, self._arriving(phi), [writer.operand(value, space)] if space else writer.operands(value))
        labels = [self.labels[successor] for successor in ending.blocks]
        if ending.opcode == "ret":
            for value in ending.operands:
                calls.write_parameter(writer, _RESULT, value.type, writer.operands(value))
            writer.emit("ret")
        elif ending.opcode == "unreachable":
            writer.emit("exit")
        elif ending.opcode == "switch":
            (chosen,) = ending.operands
            name, operand = (
                f"setp.eq.{ptx_type(arithmetic.container(chosen.type))}",
                arithmetic.extended(writer, chosen, "u"),
            )
            for case, label in zip(ending.indices, labels[1:], strict=True):
                writer.emit(f"@{writer.compute(name, BOOLEAN, operand, case)} bra", label)
            writer.emit("bra.uni", labels[0])
        elif ending.operands:
            writer.emit(f"@!{writer.in_register(ending.operands[0])} bra", labels[1])
            writer.emit("bra.uni", labels[0])
        else:
            writer.emit("bra.uni", labels[0])


def _definitions_first(entry: Block) -> list[Block]:
    """The blocks that can be reached, each after one that leads to it, and so after all that dominate it."""
    found, pending = {entry: None}, [entry]
    while pending:
        for successor in pending.pop().operations[-1].blocks:
            if successor not in found:
                found[successor] = None
                pending.append(successor)
    return list(found)
