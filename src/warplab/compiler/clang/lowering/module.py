"""A whole module: its variables, its kernels, and the functions that those can reach."""

from dataclasses import dataclass

from warplab.compiler.clang.ir.constants import image_of
from warplab.compiler.clang.ir.model import Block, Builder, Constant, Global, IrModule
from warplab.compiler.clang.ir.types import VOID
from warplab.compiler.clang.lowering.calls import INSTRUCTION_PREFIX
from warplab.compiler.clang.lowering.functions import LoweredFunction, lower_function
from warplab.compiler.clang.lowering.writer import symbol_of
from warplab.compiler.clang.passes import prepare
from warplab.compiler.protocol import Target


@dataclass(frozen=True)
class LoweredModule:
    ptx: str
    functions: list[LoweredFunction]


def lower_module(module: IrModule, source_name: str, target: Target, optimised: bool) -> LoweredModule:
    """This changes the module's functions. Raises `UntranslatableError`."""
    wanted = [each for each in module.globals.values() if each.is_kernel or (each.initializer and not each.is_private)]
    seen = set(wanted)
    variables: dict[Global, str] = {}
    functions: list[LoweredFunction] = []
    undefined: dict[str, None] = {}
    for each in wanted:
        named: tuple[Global, ...] = ()
        if each.content:
            variables[each], named = _variable(each)
        elif each.blocks or each.name.startswith(INSTRUCTION_PREFIX):
            function = each if each.blocks else _wrapped(each)
            prepare(function, optimised)
            line = module.metadata.declared_line(module.metadata[function.description])
            functions.append(lower_function(function, len(functions), line, optimised))
            named = functions[-1].named
        else:
            undefined[f".extern .func {symbol_of(each)}();"] = None
        wanted += [other for other in dict.fromkeys(named) if other not in seen]
        seen.update(named)
    heading = (
        f"// Lowered by Warplab from clang's LLVM IR\n.version 8.0\n.target sm_{target.capability}\n.address_size 64"
    )
    declarations = "\n".join([*undefined, *(variables[each] for each in module.globals.values() if each in variables)])
    parts = [heading, declarations, *(function.text for function in functions), f'\t.file\t1 "{source_name}"\n']
    return LoweredModule("\n\n".join(parts), functions)


def _variable(variable: Global) -> tuple[str, tuple[Global, ...]]:
    """Its declaration, and all that its first value points at."""
    assert variable.content
    start, name, size = f".{variable.space} .align {variable.align}", symbol_of(variable), variable.content.size
    if variable.initializer is None:
        return f".extern {start} .b8 {name}[{'' if variable.space == 'shared' else size}];", ()
    if isinstance(variable.initializer, Constant) and not variable.initializer.bits:
        return f"{start} .b8 {name}[{size}];", ()
    image = image_of(variable.initializer)
    if not image.addresses:
        return f"{start} .b8 {name}[{size}] = {{{', '.join(map(str, image.data))}}};", ()
    words = [str(int.from_bytes(image.data[position : position + 8], "little")) for position in range(0, size, 8)]
    for position, (target, offset) in image.addresses.items():
        words[position // 8] = f"generic({symbol_of(target)})+{offset}" if target.content else symbol_of(target)
    named = tuple(target for target, _ in image.addresses.values())
    return f"{start} .u64 {name}[{len(words)}] = {{{', '.join(words)}}};", named


def _wrapped(instruction: Global) -> Global:
    """A real function, for a source that takes the address of one such as `sinf`."""
    build = Builder([], None)
    call = build.add("call", instruction.result, instruction, *instruction.arguments)
    build.add("ret", VOID, *([] if call.type is VOID else [call]))
    return Global(
        instruction.type,
        instruction.name,
        result=call.type,
        arguments=instruction.arguments,
        blocks=[Block(build.operations)],
    )
