"""Intrinsics that PTX lacks, as plain arithmetic. The optimiser makes them out of ordinary code."""

from collections.abc import Callable

from warplab.compiler.clang.ir.model import Builder, Constant, Global, Value, callee_name
from warplab.compiler.clang.ir.types import BOOLEAN, Type, integer

Expansion = Callable[..., Value]  # of a builder, the parts of the intrinsic's name, its result's type and its arguments


def expand_intrinsics(function: Global) -> None:
    replacements: dict[Value, Value] = {}
    for block in function.blocks:
        operations, block.operations = block.operations, []
        for operation in operations:
            block.operations.append(operation)
            prefix, *name = callee_name(operation).split(".")
            if prefix == "llvm" and name and name[0] in _EXPANSIONS:
                build = Builder(block.operations, operation.line)
                replacements[operation] = _EXPANSIONS[name[0]](build, name, operation.type, *operation.operands[1:])
    function.substitute(replacements)


def _test(build: Builder, predicate: str, a: Value, b: Value | int) -> Value:
    return build.add("icmp", BOOLEAN, a, b, flag=predicate)


def _checked(build: Builder, name: list[str], result: Type, a: Value, b: Value) -> Value:
    """Such as `sadd.sat` and `umul.with.overflow`."""
    type_, is_signed, opcode = a.type, name[0][0] == "s", name[0][1:]
    value = build.add(opcode, type_, a, b)
    if opcode == "mul":
        is_safe = _test(build, "eq", a, 0)
        divisor = build.add("select", type_, is_safe, Constant(type_, 1), a)
        quotient = build.add("sdiv" if is_signed else "udiv", type_, value, divisor)
        overflows: Value = build.add("select", BOOLEAN, is_safe, Constant(BOOLEAN, 0), _test(build, "ne", quotient, b))
    elif is_signed:
        went_down = _test(build, "slt", value, a)
        overflows = build.add("xor", BOOLEAN, went_down, _test(build, "slt" if opcode == "add" else "sgt", b, 0))
    else:
        overflows = _test(build, "ult", value, a) if opcode == "add" else _test(build, "ult", a, b)
    if name[1] == "with":
        return build.aggregate(result, [value, overflows])
    limit: Value | int = -1 if opcode == "add" else 0
    if is_signed:
        limit = build.add("xor", type_, build.add("ashr", type_, value, type_.bits - 1), 1 << type_.bits - 1)
    return build.add("select", type_, overflows, limit, value)


def _three_way(build: Builder, name: list[str], result: Type, a: Value, b: Value) -> Value:
    above, below = (build.add("zext", result, _test(build, name[0][0] + way, a, b)) for way in ("gt", "lt"))
    return build.add("sub", result, above, below)


def _funnel_shift(build: Builder, name: list[str], type_: Type, high: Value, low: Value, amount: Value) -> Value:
    amount = build.add("urem", type_, amount, type_.bits)
    rest = build.add("sub", type_, type_.bits, amount)
    left, right = (amount, rest) if name[0] == "fshl" else (rest, amount)
    # In PTX, a shift by the whole width gives 0.
    return build.add("or", type_, build.add("shl", type_, high, left), build.add("lshr", type_, low, right))


def _swap_bytes(build: Builder, name: list[str], type_: Type, value: Value) -> Value:
    swapped: Value = Constant(type_, 0)
    for shift in range(0, type_.bits, 8):
        byte = build.add("and", type_, build.add("lshr", type_, value, shift), 0xFF)
        swapped = build.add("or", type_, build.add("shl", type_, swapped, 8), byte)
    return swapped


def _is_in_classes(build: Builder, name: list[str], result: Type, value: Value, classes: Constant) -> Value:
    """`is.fpclass`. Each class is a range of bit patterns."""
    word, smallest = integer(value.type.bits), 1 << (23 if value.type.bits == 32 else 52)
    sign = 1 << word.bits - 1
    infinity, bits = sign - smallest, build.add("bitcast", word, value)
    quiet = infinity + smallest // 2
    by_size = [(0, 1), (1, smallest), (smallest, infinity), (infinity, infinity + 1)]
    size = build.add("and", word, bits, sign - 1)
    ranges = [(size, infinity + 1, quiet), (size, quiet, sign)]
    ranges += [(bits, sign + low, sign + high) for low, high in reversed(by_size)]
    ranges += [(bits, low, high) for low, high in by_size]
    found: Value = Constant(BOOLEAN, 0)
    for index, (tested, low, high) in enumerate(ranges):
        if classes.signed >> index & 1:
            found = build.add(
                "or", BOOLEAN, found, _test(build, "ult", build.add("sub", word, tested, low), high - low)
            )
    return found


_EXPANSIONS: dict[str, Expansion] = {
    **dict.fromkeys(("sadd", "uadd", "ssub", "usub", "smul", "umul"), _checked),
    **dict.fromkeys(("scmp", "ucmp"), _three_way),
    **dict.fromkeys(("fshl", "fshr"), _funnel_shift),
    "bswap": _swap_bytes,
    "expect": lambda build, name, result, value, *likely: value,
    "is": _is_in_classes,
    "ptrmask": lambda build, name, result, pointer, mask: build.add("and", result, pointer, mask),
}
