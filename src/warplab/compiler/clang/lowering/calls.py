"""Calls, inline PTX, and the prelude's functions that are one PTX instruction."""

import re

from warplab.compiler.clang.ir.model import Assembly, Global, IrInstruction, UntranslatableError, Value
from warplab.compiler.clang.ir.types import BOOLEAN, POINTER, VOID, Type, integer
from warplab.compiler.clang.lowering.arithmetic import resized
from warplab.compiler.clang.lowering.intrinsics import lower_intrinsic
from warplab.compiler.clang.lowering.memory import address
from warplab.compiler.clang.lowering.writer import Rule, Writer, ptx_type

INSTRUCTION_PREFIX = "ptx "
"""A function whose assembler name is "ptx atom.add.f32 $0, [$1], $2" is that instruction, with its result as $0."""

_PLACEHOLDER = re.compile(r"\$(?:(\d+)|\{(\d+)(?::\w+)?\}|(\{:uid\}|[$(|)]))")
_ESCAPED = {"$": "$", "(": "{", "|": "|", ")": "}"}
_WIDTH_OF_CONSTRAINT = {"h": 16, "r": 32, "l": 64}


def in_memory(scalar: Type) -> str:
    """The PTX type of a parameter."""
    return "u8" if scalar is BOOLEAN else ptx_type(scalar, "u")


def read_parameter(writer: Writer, name: str, type_: Type) -> list[str]:
    operands = []
    for offset, scalar in type_.scalars():
        held = integer(8) if scalar is BOOLEAN else scalar
        operand = writer.compute(f"ld.param.{in_memory(scalar)}", held, f"[{name}+{offset}]" if offset else f"[{name}]")
        operands.append(writer.compute("setp.ne.u8", scalar, operand, 0) if scalar is BOOLEAN else operand)
    return operands


def write_parameter(writer: Writer, name: str, type_: Type, operands: list[str]) -> None:
    for (offset, scalar), operand in zip(type_.scalars(), operands, strict=True):
        stored = writer.compute("selp.u8", integer(8), 1, 0, operand) if scalar is BOOLEAN else operand
        writer.emit(f"st.param.{in_memory(scalar)}", f"[{name}+{offset}]", stored)


def declaration(name: str, type_: Type, align: int = 1) -> str:
    if type_.is_aggregate:
        return f".param .align {max(align, type_.align)} .b8 {name}[{type_.size}]"
    return f".param .{in_memory(type_)} {name}"


def _call(writer: Writer, call: IrInstruction) -> None:
    callee, *arguments = call.operands
    name = callee.name if isinstance(callee, Global) and not callee.blocks else ""
    if isinstance(callee, Assembly):
        _inline_ptx(writer, call, callee)
    elif name.startswith(INSTRUCTION_PREFIX):
        _instruction(writer, call, name.removeprefix(INSTRUCTION_PREFIX))
    elif name.startswith("llvm."):
        lower_intrinsic(writer, call, name.removeprefix("llvm."))
    elif name == "printf":
        passed = [(POINTER, writer.operands(arguments[0])), (POINTER, [_packed(writer, arguments[1:])])]
        _call_function(writer, call, writer.symbol(Global(POINTER, "vprintf")), passed)
    else:
        target = writer.symbol(callee) if isinstance(callee, Global) else writer.in_register(callee)
        _call_function(writer, call, target, [(argument.type, writer.operands(argument)) for argument in arguments])


def _call_function(writer: Writer, call: IrInstruction, target: str, passed: list[tuple[Type, list[str]]]) -> None:
    writer.write("{")
    for index, (type_, operands) in enumerate(passed):
        writer.write(declaration(f"$argument{index}", type_) + ";")
        write_parameter(writer, f"$argument{index}", type_, operands)
    arguments = f"({', '.join(f'$argument{index}' for index in range(len(passed)))})"
    if call.type is VOID:
        writer.emit("call", target, arguments)
    else:
        writer.write(declaration("$returned", call.type) + ";")
        writer.emit("call", "($returned)", target, arguments)
        writer.hold(call, *read_parameter(writer, "$returned", call.type))
    writer.write("}")


def _packed(writer: Writer, arguments: list[Value]) -> str:
    """The address of `printf`'s values, laid out in the frame as a struct."""
    layout = Type("struct", members=tuple(argument.type for argument in arguments))
    start = writer.reserve(layout.size, 8)
    operands = [operand for argument in arguments for operand in writer.operands(argument)]
    for (offset, scalar), operand in zip(layout.scalars(), operands, strict=True):
        writer.emit(f"st.local.{in_memory(scalar)}", f"[%SPL+{start + offset}]", operand)
    return writer.compute("add.u64", POINTER, "%SP", start)


def _instruction(writer: Writer, call: IrInstruction, template: str) -> None:
    results = writer.registers(call.type)
    writer.hold(call, *results)
    if accessed := re.search(r"\[\$(\d)\]", template):
        space, place = address(writer, call.operands[int(accessed[1])])
        template = template.replace(accessed[0], place).replace(".", f"{space}.", 1)
    operands = {index: writer.operand(call.operands[index]) for index in map(int, re.findall(r"\$([1-9])", template))}
    name, _, rest = re.sub(
        r"(?<![\w$])\$(\d)", lambda slot: operands.get(int(slot[1])) or results[0], template
    ).partition(" ")
    writer.emit(name, *filter(None, [rest]))


def _inline_ptx(writer: Writer, call: IrInstruction, assembly: Assembly) -> None:
    constraints = [constraint for constraint in assembly.constraints if constraint and constraint[0] != "~"]
    if any("*" in constraint for constraint in constraints):
        raise UntranslatableError("inline PTX with an operand in memory")
    scalars = [scalar for _, scalar in call.type.scalars()]
    held = [Value(_register_type(scalar, constraint)) for scalar, constraint in zip(scalars, constraints, strict=False)]
    operands = [writer.operand(output) for output in held]
    for argument, constraint in zip(call.operands[1:], constraints[len(held) :], strict=True):
        wanted = held[int(constraint)].type if constraint.isdigit() else _register_type(argument.type, constraint)
        operand = writer.operand(argument) if wanted == argument.type else resized(writer, argument, wanted, "u")
        if constraint.isdigit():  # read and written
            writer.emit(f"mov.{ptx_type(wanted)}", operands[int(constraint)], operand)
            operand = operands[int(constraint)]
        elif constraint not in "ni" and operand[0] != "%":
            operand = writer.compute(f"mov.{ptx_type(wanted)}", wanted, operand)
        operands.append(operand)
    unique = str(writer.register_counts.total())

    def filled(slot: re.Match[str]) -> str:
        return _ESCAPED.get(slot[3], unique) if slot[3] else operands[int(slot[1] or slot[2])]

    writer.write(_PLACEHOLDER.sub(filled, assembly.template))
    results = zip(held, scalars, strict=True)
    writer.hold(call, *[writer.operand(a) if a.type == b else resized(writer, a, b, "u") for a, b in results])


def _register_type(type_: Type, constraint: str) -> Type:
    bits = _WIDTH_OF_CONSTRAINT.get(constraint[-1], type_.bits)
    return integer(bits) if type_.kind == "int" else type_


RULES: dict[str, Rule] = {"call": _call}
