"""Operations on LLVM's vectors, as operations on their elements. From here on a vector is only an array."""

from dataclasses import replace

from warplab.compiler.clang.ir.model import Builder, Composite, Constant, Global, IrInstruction, Value
from warplab.compiler.clang.ir.types import BOOLEAN, Type, integer

_FOR_ANY_TYPE = frozenset({"load", "store", "phi", "freeze", "call", "ret", "extractvalue", "insertvalue"})


def scalarise_vectors(function: Global) -> None:
    replacements: dict[Value, Value] = {}
    for block in function.blocks:
        operations, block.operations = block.operations, []
        for operation in operations:
            has_vector = any(value.type.is_vector for value in (operation, *operation.operands))
            if has_vector and operation.opcode not in _FOR_ANY_TYPE:
                results = _elements_of_result(build := Builder(block.operations, operation.line), operation)
                is_vector = operation.type.is_vector
                replacements[operation] = build.aggregate(operation.type, results) if is_vector else results[0]
            else:
                block.operations.append(operation)
    function.substitute(replacements)


def _element_type(type_: Type) -> Type:
    return type_.members[0] if type_.is_vector else type_


def _elements(build: Builder, value: Value) -> list[Value]:
    if isinstance(value, Composite):
        return value.members
    if not value.type.is_vector:
        return [value]
    return [build.member(value, index) for index in range(value.type.count)]


def _elements_of_result(build: Builder, operation: IrInstruction) -> list[Value]:
    opcode, element = operation.opcode, _element_type(operation.type)
    first, *others = operands = [_elements(build, operand) for operand in operation.operands]
    if opcode == "extractelement":
        chosen = first[0]
        for index, candidate in enumerate(first):
            chosen = _where_index_is(build, others[0][0], index, candidate, chosen)
        return [chosen]
    if opcode == "insertelement":
        return [_where_index_is(build, others[1][0], index, others[0][0], old) for index, old in enumerate(first)]
    if opcode == "shufflevector":
        mask = operation.operands[2]
        picks = mask.members if isinstance(mask, Composite) else [Constant(element, 0)] * mask.type.count
        return [(first + others[0])[pick.signed] for pick in picks if isinstance(pick, Constant)]
    if opcode == "bitcast":
        return _regrouped(build, first, element)
    count = operation.type.count
    rows = zip(*(each * (count // len(each)) for each in operands), strict=True)
    results = [replace(operation, type=element, operands=list(row)) for row in rows]
    build.operations += results
    return list(results)


def _where_index_is(build: Builder, index: Value, wanted: int, then: Value, otherwise: Value) -> Value:
    if isinstance(index, Constant):
        return then if index.bits == wanted else otherwise
    return build.add("select", then.type, build.add("icmp", BOOLEAN, index, wanted, flag="eq"), then, otherwise)


def _regrouped(build: Builder, sources: list[Value], element: Type) -> list[Value]:
    """The same bits, in elements of another width."""
    width = sources[0].type.bits
    words = [build.resized(source, integer(width)) for source in sources]
    if width >= element.bits:
        steps = range(0, width, element.bits)
        parts = [build.add("lshr", word.type, word, step) if step else word for word in words for step in steps]
        return [build.resized(build.resized(part, integer(element.bits)), element) for part in parts]
    count = element.bits // width
    groups = (words[start : start + count] for start in range(0, len(words), count))
    return [build.joined([(index * width, word) for index, word in enumerate(group)], element) for group in groups]
