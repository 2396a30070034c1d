"""The steps of a program that can make an infinity or a NaN. A call of the math library counts as one step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from warplab.analysis.detectors.signed_arithmetic import DataFlow
from warplab.compiler.mangling import demangle
from warplab.ptx.loop_control import is_call_slot
from warplab.ptx.opcodes import Trait, having
from warplab.ptx.program import Address, Function, Immediate, Instruction, Program, Register, StackSlot, Symbol
from warplab.sim.events import Array
from warplab.sim.instructions.decoder import DTYPES, constant
from warplab.sim.instructions.float_formats import decoded
from warplab.sim.registers import Registers

_SIGNS = {
    "add": "{} + {}",
    "sub": "{} - {}",
    "mul": "{} * {}",
    "div": "{} / {}",
    "rcp": "1 / {}",
    "fma": "{} * {} + {}",
}
_OPCODES = frozenset({*_SIGNS, "mad", "sqrt", "rsqrt", "lg2", "ex2", "cvt", "math"})
_SHARES_VALUES = having(Trait.SEES_LANES) | {"atom"}


@dataclass(frozen=True)
class Format:
    single: str  # the type of a pair's halves
    exponent: int  # its bits
    one: Array

    def non_finite(self, values: Array) -> Array:
        halves = self._halves(values)
        return np.asarray((halves & self.exponent == self.exponent).any(axis=1))

    def number(self, value: Array) -> Array:
        """As a double. Of a pair, the half that is further from 0."""
        halves = decoded(self._halves(value)[0].view(DTYPES[self.single]), self.single)
        return halves[np.abs(halves).argmax() :][:1]

    def _halves(self, values: Array) -> Array:
        return np.ascontiguousarray(values).view(f"u{DTYPES[self.single].itemsize}").reshape(values.size, -1)


FORMATS = {
    "f16": Format("f16", 0x7C00, np.array([0x3C00], np.uint16)),
    "bf16": Format("bf16", 0x7F80, np.array([0x3F80], np.uint16)),
    "f16x2": Format("f16", 0x7C00, np.array([0x3C003C00], np.uint32)),
    "bf16x2": Format("bf16", 0x7F80, np.array([0x3F803F80], np.uint32)),
    "f32": Format("f32", 0x7F800000, np.ones(1, np.float32).view(np.uint32)),
    "f64": Format("f64", 0x7FF << 52, np.ones(1).view(np.uint64)),
}


@dataclass(frozen=True)
class FloatOperation:
    instruction: Instruction  # that gives the result
    name: str
    result_type: str
    sources: tuple[tuple[str, Callable[[Registers], Array]], ...]  # the type of each float operand, and its reader

    def operands(self, registers: Registers) -> list[tuple[str, Array]]:
        return [(type_name, read(registers)) for type_name, read in self.sources]

    def spelled(self, operands: list[float]) -> str:
        numbers = [f"{number:g}" for number in operands]
        if self.name == "cvt":
            return f"converting {numbers[0] if numbers else 'an integer'} to a narrower type"
        return _SIGNS.get(self.name, f"{self.name}({', '.join(['{}'] * len(numbers))})").format(*numbers)


def float_operations(program: Program, kernel: str) -> list[FloatOperation]:
    """Those on constants alone are left out: that is a way to write an infinity."""
    found: list[FloatOperation] = []
    functions, seen = [program.functions[kernel]], {kernel}
    for function in functions:
        flow, whole = DataFlow(function), set()
        found += filter(None, (_of_instruction(each, flow) for each in flow.instructions if each.opcode in _OPCODES))
        for name, operation in _library_calls(program, flow):
            whole.add(name)
            found += [operation] if operation else []
        callees = sorted(function.names & program.functions.keys() - seen - whole)
        functions += (program.functions[name] for name in callees)
        seen.update(callees)
    return found


def _of_instruction(instruction: Instruction, flow: DataFlow) -> FloatOperation | None:
    types, operands = [name for name in instruction.modifiers if name in DTYPES], instruction.operands[1:]
    if not types or types[0] not in FORMATS or len(flow.constants(instruction)) == len(operands):
        return None
    if len(instruction.writes) != 1 or not all(isinstance(each, Register | Immediate) for each in operands):
        return None
    sources = tuple((types[-1], _reader(each, types[-1])) for each in operands if types[-1] in FORMATS)
    name = instruction.modifiers[0] if instruction.opcode == "math" else instruction.opcode
    return FloatOperation(instruction, "fma" if name == "mad" else name, types[0], sources)


def _reader(operand: object, type_name: str) -> Callable[[Registers], Array]:
    if isinstance(operand, Immediate):
        value = constant(operand, DTYPES[type_name])
        return lambda registers: value
    assert isinstance(operand, Register)
    return lambda registers: registers[operand.number]


def _library_calls(program: Program, flow: DataFlow) -> Iterator[tuple[str, FloatOperation | None]]:
    """Calls from floats to a float, of a header's function that shares no values with other threads."""
    arguments: list[Instruction] = []
    for instruction, following in zip(flow.instructions, flow.instructions[1:], strict=False):
        if instruction.opcode == "st" and is_call_slot(instruction):
            arguments.append(instruction)
        if instruction.opcode != "call":
            continue
        floats, arguments = [each for each in arguments if each.modifiers[-1] in FORMATS], []
        target, result_type = instruction.operands[1], following.modifiers[-1] if is_call_slot(following) else ""
        if not (floats and result_type in FORMATS and len(following.writes) == 1 and isinstance(target, Symbol)):
            continue
        if target.name in program.functions and all(map(_is_library, program.reachable(target.name))):
            sources = tuple((each.modifiers[-1], _argument_reader(each)) for each in floats)
            operation = FloatOperation(following, demangle(target.name), result_type, sources)
            yield target.name, None if all(flow.constants(each) for each in floats) else operation


def _is_library(function: Function) -> bool:
    return all(each.line is None and each.opcode not in _SHARES_VALUES for each in function.body.instructions)


def _argument_reader(store: Instruction) -> Callable[[Registers], Array]:
    """An argument is still on the stack when the result is fetched."""
    place, size = store.operands[0], DTYPES[store.modifiers[-1]].itemsize
    assert isinstance(place, Address) and isinstance(place.base, StackSlot)
    offset = place.base.offset + place.offset

    def read(registers: Registers) -> Array:
        local = registers.machine.local
        return local.cells(None, size, False)[local.column(registers.frame.stack + offset, size)][registers.threads]

    return read
