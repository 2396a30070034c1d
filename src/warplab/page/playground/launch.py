"""A kernel's arguments as the playground lists them, and the launch that a full set of fields describes."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from warplab.analysis.binding.arguments import bind
from warplab.analysis.binding.launch import BoundLaunch, DeviceView, Kernel
from warplab.compiler.module import Module
from warplab.compiler.signatures import CType
from warplab.figures.launch_file import holds_addresses
from warplab.findings import Finding, KernelError
from warplab.hardware import DEFAULT_SHARED_BYTES
from warplab.page.fields import FieldError, Fields, check_threads, read_shape, read_shared
from warplab.page.playground import values
from warplab.page.playground.lengths import shape_of
from warplab.sim import AddressSpace, ModuleVariables

MOST_BYTES = 64 << 20


@dataclass(frozen=True)
class LaunchInput:
    """A parameter, or a `__constant__` variable that the host would fill."""

    name: str
    kind: Literal["array", "scalar", "constant"]
    declaration: str
    element: CType
    symbol: str = ""  # of a constant

    @property
    def is_whole_number(self) -> bool:
        return self.kind == "scalar" and self.element.dtype is not None and self.element.dtype.kind in "iu"


def arguments_of(module: Module, name: str) -> list[LaunchInput]:
    signature, found = module.signature(name), []
    for number, parameter in enumerate(signature.parameters, 1):
        declared, is_array = parameter.type, parameter.type.category == "pointer"
        element = values.element_of(declared) if is_array else declared
        label = parameter.name or f"argument{number}"
        if holds_addresses(element):
            message = (
                f"{label} holds addresses, which the playground cannot fill in. Pass each array as a parameter of its "
                "own, or launch this kernel from a notebook."
            )
            raise KernelError([Finding("unsupported", "error", parameter.line, message, "holds-addresses")])
        found.append(LaunchInput(label, "array" if is_array else "scalar", declared.name, element))
    program = module.optimised
    used = {word for function in program.reachable(signature.entry) for word in function.names}
    for symbol, described in module.variables.items():
        variable = program.variables.get(symbol)
        is_blank = variable is not None and variable.space == "const" and not variable.initializer.strip("{0, }")
        if is_blank and symbol in used and not holds_addresses(described.element):
            declaration = f"__constant__ {described.element.name}{''.join(f'[{n}]' for n in described.shape)}"
            found.append(LaunchInput(described.name, "constant", declaration, described.element, symbol))
    return found


def whole_numbers(arguments: list[LaunchInput], fields: Fields) -> dict[str, int]:
    """The names that a length's formula may use."""
    blocks, block = (math.prod(read_shape(fields, name, (1, 1, 1))) for name in ("grid", "block"))
    given = {
        each.name: int(values.scalar(field, fields[field], each.element))
        for each in arguments
        if each.is_whole_number and (field := f"value:{each.name}")
    }
    return {"blocks": blocks, "threads": blocks * block} | given


def launch_of(module: Module, name: str, arguments: list[LaunchInput], fields: Fields) -> BoundLaunch:
    grid, block = (read_shape(fields, shape, (1, 1, 1)) for shape in ("grid", "block"))
    check_threads(grid, block)
    numbers, memory = whole_numbers(arguments, fields), AddressSpace()
    variables, given, size = ModuleVariables(memory), [], 0
    for each in arguments:
        value, length, fill = (f"{kind}:{each.name}" for kind in ("value", "length", "fill"))
        if each.kind == "scalar":
            given.append(values.scalar(value, fields[value], each.element))
        elif each.kind == "array":
            shape = shape_of(length, fields[length], numbers)
            size += math.prod(shape) * each.element.size
            if size > MOST_BYTES:
                raise FieldError(length, f"the arrays come to over {MOST_BYTES >> 20} MiB, which is the page's limit.")
            given.append(DeviceView.copy_of(values.filled(fill, fields[fill], each.element, shape), memory))
        else:
            data = variables.allocation(module.optimised, each.symbol).data
            data[:] = values.filled(fill, fields[fill], each.element, (data.size // each.element.size,)).view(np.uint8)
    shared = read_shared(fields, 0)
    kernel = Kernel(module, name, variables, shared if shared > DEFAULT_SHARED_BYTES else None)
    return bind(kernel, grid, block, given, shared)
