"""Where a function's values come from and go to, for the checks that read the program instead of running it."""

from functools import lru_cache

from warplab.ptx.program import Function, Instruction, Operand, Register


class Dataflow:
    """Compilers give nearly every value a register of its own. One with several writers is not followed."""

    def __init__(self, function: Function) -> None:
        self.instructions = function.body.instructions
        self._writers: dict[int, list[Instruction]] = {}
        self._readers: dict[int, list[Instruction]] = {}
        for instruction in self.instructions:
            for number in instruction.writes:
                self._writers.setdefault(number, []).append(instruction)
            for number in instruction.reads:
                self._readers.setdefault(number, []).append(instruction)

    def writers(self, number: int) -> list[Instruction]:
        return self._writers.get(number, [])

    def readers(self, number: int) -> list[Instruction]:
        return self._readers.get(number, [])

    def origin(self, operand: Operand) -> Operand:
        """The operand that this one is a copy of."""
        seen = set()
        while isinstance(operand, Register) and operand not in seen:
            seen.add(operand)
            writers = self.writers(operand.number)
            if len(writers) == 1 and _is_copy(writers[0]):
                operand = writers[0].operands[1]
        return operand

    def definition(self, operand: Operand) -> Instruction | None:
        """The one instruction that computes this value."""
        origin = self.origin(operand)
        writers = self.writers(origin.number) if isinstance(origin, Register) else []
        return writers[0] if len(writers) == 1 else None

    def uses(self, instruction: Instruction) -> list[Instruction]:
        """The instructions that read this one's results, or copies of them."""
        found: dict[Instruction, None] = {}
        pending = [instruction]
        while pending:
            for reader in (reader for number in pending.pop().writes for reader in self.readers(number)):
                if reader not in found and _is_copy(reader):
                    pending.append(reader)
                found[reader] = None
        return [reader for reader in found if not _is_copy(reader)]


@lru_cache(maxsize=32)
def dataflow_of(function: Function) -> Dataflow:
    return Dataflow(function)


def _is_copy(instruction: Instruction) -> bool:
    return instruction.opcode in ("mov", "cvta") and isinstance(instruction.operands[0], Register)
