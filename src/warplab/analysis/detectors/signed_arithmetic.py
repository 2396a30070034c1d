"""The instructions whose overflow would be a mistake: signed, the reader's own, and not part of a hash."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from warplab.analysis.detectors.signedness import Sign, operator_signs
from warplab.ptx.program import Address, Function, Immediate, Instruction, Register, registers_in

OPERATORS = {"add": "+", "sub": "-", "mul": "*"}
_CARRYING = frozenset({*OPERATORS, "mad", "mov", "cvt", "cvta", "shl", "shr", "div", "rem", "abs", "neg", "selp"})
_LARGE_FACTOR = 1 << 16
_SMALLEST_HASH_FACTOR = 17


class DataFlow:
    """Where a function's integers go, whatever the path."""

    def __init__(self, function: Function) -> None:
        self.instructions = function.body.instructions
        self._readers: dict[int, list[Instruction]] = {}
        self._writers: dict[int, list[Instruction]] = {}
        for instruction in self.instructions:
            for number in instruction.reads:
                self._readers.setdefault(number, []).append(instruction)
            for number in instruction.writes:
                self._writers.setdefault(number, []).append(instruction)

    @staticmethod
    @lru_cache(maxsize=8)
    def of(function: Function) -> "DataFlow":
        return DataFlow(function)

    def after(self, start: Instruction) -> set[Instruction]:
        """Those that use its result, or one computed from it."""
        return _follow(start, lambda each: (r for n in each.writes for r in self._readers.get(n, ())))

    def before(self, start: Instruction) -> set[Instruction]:
        return _follow(start, lambda each: (w for n in each.reads for w in self._writers.get(n, ())))

    def addressed(self, start: Instruction) -> list[Instruction]:
        """The accesses whose address is computed from its result."""
        after = self.after(start)
        results = {number for each in (start, *after) if each.opcode in _CARRYING for number in each.writes}
        return [
            each
            for each in after
            if any(isinstance(part, Address) and results.intersection(registers_in(part)) for part in each.operands)
        ]

    def constants(self, instruction: Instruction) -> list[int | float]:
        """Its operands that are constants, also those that were first moved into a register."""
        found = []
        for operand in instruction.operands[1:]:
            for _ in self.instructions:  # moves may go round in a circle
                writers = self._writers.get(operand.number, []) if isinstance(operand, Register) else []
                if len(writers) != 1 or writers[0].opcode != "mov":
                    break
                operand = writers[0].operands[1]
            if isinstance(operand, Immediate):
                found.append(operand.value)
        return found


def _follow(start: Instruction, neighbours: Callable[[Instruction], Iterable[Instruction]]) -> set[Instruction]:
    found: set[Instruction] = set()
    pending = [start]
    while pending:
        more = set(neighbours(pending.pop())) - found
        found |= more
        pending += (each for each in more if each.opcode in _CARRYING)
    return found


def may_be_signed(instruction: Instruction, is_marked: bool) -> bool:
    """A quick first test. Clang marks signed arithmetic, and NVRTC does not."""
    if (
        instruction.opcode not in OPERATORS
        or instruction.line is None
        or instruction.modifiers[-1] not in ("s32", "s64")
    ):
        return False
    return "nsw" in instruction.modifiers if is_marked else instruction.modifiers[:-1] in ((), ("lo",))


def must_not_wrap(instruction: Instruction, flow: DataFlow, source: str | None) -> bool:
    """`source` is None where the compiler has marked the instruction as signed."""
    after, sign = flow.after(instruction), Sign.SIGNED if source is None else _sign(instruction, source)
    if sign == Sign.UNSIGNED or (sign == Sign.UNKNOWN and not any(map(_reads_as_signed, after))):
        return False
    return not _is_hash(instruction, flow, after)


def _sign(instruction: Instruction, source: str) -> Sign:
    signs, line, operator = operator_signs(source), instruction.line or 0, OPERATORS[instruction.opcode]
    spellings = "+-" if operator == "+" else operator  # `n - 1` becomes a sum
    return max((signs[line, each] for each in spellings if (line, each) in signs), default=Sign.UNSIGNED)


def _reads_as_signed(instruction: Instruction) -> bool:
    if instruction.opcode == "setp" and instruction.modifiers[0] in ("eq", "ne"):
        return False
    return instruction.opcode in ("setp", "cvt", "shr", "div", "rem") and instruction.modifiers[-1] in ("s32", "s64")


def _is_hash(instruction: Instruction, flow: DataFlow, after: set[Instruction]) -> bool:
    """Hashes and generators of random numbers wrap on purpose, and are often written with `int`."""
    before = flow.before(instruction)
    if any(each.opcode == "xor" for each in before) or any(each.opcode in ("xor", "and") for each in after):
        return True
    if any(abs(factor) >= _LARGE_FACTOR for factor in _odd_factors((instruction, *before), flow)):
        return True
    cycle = [each for each in before & after if each.opcode in _CARRYING]
    stirs = (
        any(each.opcode == "shl" for each in cycle)
        or max(_odd_factors(cycle, flow), default=0) >= _SMALLEST_HASH_FACTOR
    )
    return stirs and any(each.opcode in ("add", "sub") for each in cycle)


def _odd_factors(instructions: Iterable[Instruction], flow: DataFlow) -> list[int | float]:
    products = (each for each in instructions if each.opcode == "mul")
    return [value for each in products for value in flow.constants(each) if value % 2]
