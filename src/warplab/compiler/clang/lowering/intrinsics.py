"""LLVM's intrinsics, as the PTX instructions that they stand for."""

from warplab.compiler.clang.ir.model import IrInstruction, UntranslatableError
from warplab.compiler.clang.ir.types import BOOLEAN, POINTER, integer
from warplab.compiler.clang.lowering.arithmetic import WORD, container, extended, float_suffix, narrowed, resized
from warplab.compiler.clang.lowering.writer import Writer, ptx_type

_FLOATING = {
    "fabs": "abs",
    "sqrt": "sqrt.rn",
    **dict.fromkeys(("fma", "fmuladd"), "fma.rn"),
    **dict.fromkeys(("minnum", "minimumnum"), "min"),
    **dict.fromkeys(("maxnum", "maximumnum"), "max"),
}
_TO_WHOLE = {"floor": "rmi", "ceil": "rpi", "trunc": "rzi", "rint": "rni", "nearbyint": "rni", "roundeven": "rni"}
_SPECIAL_REGISTER = "nvvm.read.ptx.sreg."


def lower_intrinsic(writer: Writer, call: IrInstruction, name: str) -> None:
    """`name` is without its `llvm.`."""
    stem, type_, arguments = name.partition(".")[0], call.type, call.operands[1:]
    if name.startswith(_SPECIAL_REGISTER):
        register = name.removeprefix(_SPECIAL_REGISTER).replace("lanemask.", "lanemask_")
        writer.hold(call, writer.compute(f"mov.{ptx_type(type_, 'u')}", type_, f"%{register}"))
    elif stem in _FLOATING:
        instruction = f"{_FLOATING[stem]}.{float_suffix(type_)}"
        writer.hold(call, writer.compute(instruction, type_, *map(writer.operand, arguments)))
    elif stem in _TO_WHOLE:
        instruction = f"cvt.{_TO_WHOLE[stem]}.{float_suffix(type_)}.{ptx_type(type_)}"
        writer.hold(call, writer.compute(instruction, type_, writer.operand(arguments[0])))
    elif stem == "copysign":
        writer.hold(call, writer.compute(f"copysign.{ptx_type(type_)}", type_, *map(writer.operand, arguments[::-1])))
    elif stem in ("smin", "smax", "umin", "umax", "abs"):
        opcode, letter, operands = ("abs", "s", arguments[:1]) if stem == "abs" else (stem[1:], stem[0], arguments)
        whole, filled = container(type_), [extended(writer, operand, letter) for operand in operands]
        writer.hold(
            call, narrowed(writer, writer.compute(f"{opcode}.{ptx_type(whole, letter)}", whole, *filled), type_)
        )
    elif stem in ("ctpop", "ctlz", "cttz", "bitreverse"):
        writer.hold(call, narrowed(writer, _count_or_reverse(writer, call, stem), type_))
    elif stem in ("memcpy", "memmove", "memset"):
        _copy_in_a_loop(writer, call, stem)
    elif stem in ("trap", "debugtrap"):
        writer.emit("trap")
    else:
        raise UntranslatableError(f"the LLVM intrinsic llvm.{name}")


def _count_or_reverse(writer: Writer, call: IrInstruction, stem: str) -> str:
    wide = integer(64 if call.type.bits > 32 else 32)
    value, spare, suffix = resized(writer, call.operands[1], wide, "u"), wide.bits - call.type.bits, ptx_type(wide)
    if stem in ("cttz", "bitreverse"):
        value = writer.compute(f"brev.{suffix}", wide, value)
    if stem == "bitreverse":
        result, held = writer.compute(f"shr.u{wide.bits}", wide, value, spare), wide
    else:
        result, held = writer.compute(f"{'popc' if stem == 'ctpop' else 'clz'}.{suffix}", WORD, value), WORD
        if spare and stem != "ctpop":
            result = writer.compute(
                *(("sub.u32", WORD, result, spare) if stem == "ctlz" else ("min.u32", WORD, result, call.type.bits))
            )
    whole = container(call.type)
    return result if whole is held else writer.compute(f"cvt.u{whole.bits}.u{held.bits}", whole, result)


def _copy_in_a_loop(writer: Writer, call: IrInstruction, stem: str) -> None:
    _, target, source, length, *_ = call.operands
    size = resized(writer, length, POINTER, "u")
    aligns = [8, call.indices[0], 8 if stem == "memset" else call.indices[1], int(size) if size.isdigit() else 1]
    unit = integer(8 * min(align & -align or 8 for align in aligns))
    into, given = writer.operand(target), writer.operand(source)
    position, step = writer.compute("mov.u64", POINTER, 0), str(unit.size)
    left = writer.compute("mov.u64", POINTER, size)
    if stem == "memmove":  # backwards, if the target lies above the source
        is_above = writer.compute("setp.gt.u64", BOOLEAN, into, given)
        writer.emit("selp.u64", position, writer.compute("sub.u64", POINTER, size, step), 0, is_above)
        step = writer.compute("selp.u64", POINTER, -unit.size, step, is_above)
    elif stem == "memset":
        given = writer.compute(
            f"mul.lo.u{unit.bits}", unit, resized(writer, source, unit, "u"), (1 << unit.bits) // 255
        )
    again, done = (f"$L__{word}{position[1:]}" for word in ("copy", "copied"))
    writer.write(f"{again}:")
    writer.emit(f"@{writer.compute('setp.eq.u64', BOOLEAN, left, 0)} bra", done)
    if stem != "memset":
        given = writer.compute(f"ld.u{unit.bits}", unit, f"[{writer.compute('add.u64', POINTER, given, position)}]")
    writer.emit(f"st.u{unit.bits}", f"[{writer.compute('add.u64', POINTER, into, position)}]", given)
    writer.emit("add.u64", position, position, step)
    writer.emit("sub.u64", left, left, unit.size)
    writer.emit("bra.uni", again)
    writer.write(f"{done}:")
