"""Arithmetic, comparisons and conversions. Floats flush subnormals, as CuPy asks of NVRTC."""

from warplab.compiler.clang.ir.model import Constant, IrInstruction, Value
from warplab.compiler.clang.ir.types import BOOLEAN, FLOAT, Type, integer
from warplab.compiler.clang.lowering.writer import Rule, Writer, ptx_type

WORD = integer(32)

# Each has its PTX name, and how it reads its operands.
_INTEGER = {
    "add": ("add", "u"),
    "sub": ("sub", "u"),
    "mul": ("mul.lo", "u"),
    "udiv": ("div", "u"),
    "sdiv": ("div", "s"),
    "urem": ("rem", "u"),
    "srem": ("rem", "s"),
    "and": ("and", "b"),
    "or": ("or", "b"),
    "xor": ("xor", "b"),
    "shl": ("shl", "b"),
    "lshr": ("shr", "u"),
    "ashr": ("shr", "s"),
}
_ON_PREDICATES = {"add": "xor", "sub": "xor", "mul": "and", "and": "and", "or": "or", "xor": "xor"}
_FLOATING = {
    "fadd": "add",
    "fsub": "sub",
    "fmul": "mul",
    "fdiv": "div.rn",
    "frem": "math.fmod",
    "fneg": "neg",
    "fma": "fma.rn",
}
_FLOAT_TESTS = {
    **{f"o{test}": test for test in ("eq", "ne", "lt", "le", "gt", "ge")},
    **{f"u{test}": f"{test}u" for test in ("eq", "ne", "lt", "le", "gt", "ge")},
    "ord": "num",
    "uno": "nan",
}
_INTEGER_TESTS = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")


def float_suffix(type_: Type) -> str:
    return "ftz.f32" if type_ is FLOAT else "f64"


def container(type_: Type) -> Type:
    return integer(max(8 * type_.size, 8))


def extended(writer: Writer, value: Value, letter: str) -> str:
    """An integer that fills its register: with copies of its sign if `letter` is "s"."""
    operand, whole = writer.operand(value), container(value.type)
    if value.type is BOOLEAN:
        return writer.compute("selp.u8", whole, 255 if letter == "s" else 1, 0, operand)
    if letter == "s" and value.type.bits < whole.bits:
        return writer.compute(f"bfe.{ptx_type(whole, 's')}", whole, operand, 0, value.type.bits)
    return operand


def narrowed(writer: Writer, register: str, type_: Type) -> str:
    """The opposite: a value of this type, from a register of its container's width."""
    whole = container(type_)
    if type_.bits < whole.bits:
        register = writer.compute(f"and.{ptx_type(whole)}", whole, register, (1 << type_.bits) - 1)
    return writer.compute("setp.ne.u8", BOOLEAN, register, 0) if type_ is BOOLEAN else register


def resized(writer: Writer, value: Value, target: Type, letter: str) -> str:
    source, whole = container(value.type), container(target)
    if value.type is BOOLEAN and target.bits == whole.bits:
        return writer.compute(
            f"selp.{ptx_type(whole, letter)}", whole, -1 if letter == "s" else 1, 0, writer.operand(value)
        )
    operand = extended(writer, value, letter)
    if source is not whole:
        operand = writer.compute(f"cvt.{ptx_type(whole, letter)}.{ptx_type(source, letter)}", whole, operand)
    return narrowed(writer, operand, target)


def _integer(writer: Writer, operation: IrInstruction) -> None:
    (first, second), type_ = operation.operands, operation.type
    if type_ is BOOLEAN and operation.opcode in _ON_PREDICATES:
        name = f"{_ON_PREDICATES[operation.opcode]}.pred"
        return writer.hold(operation, writer.compute(name, type_, writer.operand(first), writer.operand(second)))
    name, letter = _INTEGER[operation.opcode]
    if "nsw" in operation.flags and letter == "u":
        # The mark says that the source's arithmetic is signed, so that a wrap is its mistake.
        name, letter = name if writer.optimised else f"{name}.nsw", "s"
    if name.startswith("sh"):
        right = str(min(second.bits or 0, 255)) if isinstance(second, Constant) else resized(writer, second, WORD, "u")
    else:
        right = extended(writer, second, letter)
    whole = container(type_)
    result = writer.compute(f"{name}.{ptx_type(whole, letter)}", whole, extended(writer, first, letter), right)
    return writer.hold(operation, narrowed(writer, result, type_))


def _floating(writer: Writer, operation: IrInstruction) -> None:
    name = f"{_FLOATING[operation.opcode]}.{float_suffix(operation.type)}"
    writer.hold(operation, writer.compute(name, operation.type, *map(writer.operand, operation.operands)))


def _compare_integers(writer: Writer, operation: IrInstruction) -> None:
    test = next(test for test in _INTEGER_TESTS if test in operation.flags)
    letter = test[:-2] or "b"
    operands = [extended(writer, operand, letter) for operand in operation.operands]
    name = f"setp.{test[-2:]}.{ptx_type(container(operation.operands[0].type), letter)}"
    writer.hold(operation, writer.compute(name, BOOLEAN, *operands))


def _compare_floats(writer: Writer, operation: IrInstruction) -> None:
    test = next((own for test, own in _FLOAT_TESTS.items() if test in operation.flags), None)
    if test is None:
        return writer.hold(operation, str(int("true" in operation.flags)))
    name = f"setp.{test}.{float_suffix(operation.operands[0].type)}"
    return writer.hold(operation, writer.compute(name, BOOLEAN, *map(writer.operand, operation.operands)))


def _select(writer: Writer, operation: IrInstruction) -> None:
    condition, *choices = operation.operands
    test, space = writer.in_register(condition), writer.space(operation)
    first, second = ([writer.operand(each, space)] if space else writer.operands(each) for each in choices)
    rows = zip(operation.type.scalars(), first, second, strict=True)
    writer.hold(operation, *[writer.compute(f"selp.{ptx_type(type_)}", type_, a, b, test) for (_, type_), a, b in rows])


def _resize(writer: Writer, operation: IrInstruction) -> None:
    letter = "s" if operation.opcode == "sext" else "u"
    writer.hold(operation, resized(writer, operation.operands[0], operation.type, letter))


def _same_bits(writer: Writer, operation: IrInstruction) -> None:
    (source,), space = operation.operands, writer.space(operation)
    writer.hold(operation, *([writer.operand(source, space)] if space else writer.operands(source)))


def _resize_float(writer: Writer, operation: IrInstruction) -> None:
    name = "cvt.rn.ftz.f32.f64" if operation.opcode == "fptrunc" else "cvt.ftz.f64.f32"
    writer.hold(operation, writer.compute(name, operation.type, writer.operand(operation.operands[0])))


def _to_integer(writer: Writer, operation: IrInstruction) -> None:
    """As under NVRTC, a narrow integer is the low part of a 32-bit one."""
    (source,), whole = operation.operands, container(operation.type)
    wide = whole if whole.bits > 32 else WORD
    flush = ".ftz" * (source.type is FLOAT)
    name = f"cvt.rzi{flush}.{ptx_type(wide, operation.opcode[4])}.{ptx_type(source.type)}"
    result = writer.compute(name, wide, writer.operand(source))
    if whole is not wide:
        result = writer.compute(f"cvt.{ptx_type(whole, 'u')}.u32", whole, result)
    writer.hold(operation, narrowed(writer, result, operation.type))


def _to_float(writer: Writer, operation: IrInstruction) -> None:
    (source,), letter = operation.operands, operation.opcode[0]
    name = f"cvt.rn.{ptx_type(operation.type)}.{ptx_type(container(source.type), letter)}"
    writer.hold(operation, writer.compute(name, operation.type, extended(writer, source, letter)))


def _member_range(aggregate: Type, indices: tuple[int, ...]) -> slice:
    """Where a member's scalars stand among those of the whole."""
    start = 0
    for index in indices:
        start += sum(len(list(aggregate.member(earlier)[1].scalars())) for earlier in range(index))
        aggregate = aggregate.member(index)[1]
    return slice(start, start + len(list(aggregate.scalars())))


def _extract(writer: Writer, operation: IrInstruction) -> None:
    (aggregate,) = operation.operands
    writer.hold(operation, *writer.operands(aggregate)[_member_range(aggregate.type, operation.indices)])


def _insert(writer: Writer, operation: IrInstruction) -> None:
    aggregate, member = operation.operands
    operands = list(writer.operands(aggregate))
    operands[_member_range(aggregate.type, operation.indices)] = writer.operands(member)
    writer.hold(operation, *operands)


RULES: dict[str, Rule] = {
    **dict.fromkeys(_INTEGER, _integer),
    **dict.fromkeys(_FLOATING, _floating),
    **dict.fromkeys(("trunc", "zext", "sext", "ptrtoint", "ptrtoaddr", "inttoptr"), _resize),
    **dict.fromkeys(("bitcast", "addrspacecast", "freeze"), _same_bits),
    **dict.fromkeys(("fptrunc", "fpext"), _resize_float),
    **dict.fromkeys(("fptosi", "fptoui"), _to_integer),
    **dict.fromkeys(("sitofp", "uitofp"), _to_float),
    "icmp": _compare_integers,
    "fcmp": _compare_floats,
    "select": _select,
    "extractvalue": _extract,
    "insertvalue": _insert,
}
