"""Integer arithmetic that C++ leaves undefined: division by zero, and signed overflow."""

import operator
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from warplab.analysis.context import LaunchContext
from warplab.analysis.detectors.base import BlockFinding, Detector, ThreadTally
from warplab.analysis.detectors.signed_arithmetic import OPERATORS, DataFlow, may_be_signed, must_not_wrap
from warplab.compiler.protocol import Build
from warplab.english import on_line
from warplab.findings import Finding
from warplab.ptx.program import Function, Immediate, Instruction, Register
from warplab.sim.events import Array, LoopTurns, Watch
from warplab.sim.instructions.decoder import DTYPES, constant

_EXACT = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_watched: WeakKeyDictionary[Function, list[Instruction]] = WeakKeyDictionary()


@dataclass
class _Mistake:
    instruction: Instruction
    line: int | None
    block: int
    thread: int
    operands: tuple[int, int]
    tally: ThreadTally = field(default_factory=ThreadTally)


class ArithmeticDetector(Detector):
    def __init__(self, context: LaunchContext, build: Build) -> None:
        super().__init__(context)
        module = context.bound.module
        self._source = context.source if module.compiler.name == "nvrtc" else None
        self._functions = {
            instruction: function
            for function in module.program(build).reachable(context.bound.signature.entry)
            for instruction in self._worth_watching(function, build)
        }
        self._verdicts: dict[Instruction, bool] = {}
        self._divisions: dict[int | None, _Mistake] = {}
        self._overflow: _Mistake | None = None

    def _worth_watching(self, function: Function, build: Build) -> list[Instruction]:
        if function not in _watched:
            instructions = function.body.instructions
            signed = [each for each in instructions if build == "as written" and may_be_signed(each, not self._source)]
            _watched[function] = [*filter(_may_divide_by_zero, instructions), *_without_addresses(signed, instructions)]
        return _watched[function]

    def watchpoints(self) -> Collection[Instruction]:
        return self._functions

    def on_turns(self, turns: LoopTurns) -> bool:
        for event in turns.events:
            assert isinstance(event, Watch)
            if (wrong := self._wrong(event)) is not None:
                self._note(replace(event, threads=turns.threads_of(event)), wrong)
        return True

    def on_watch(self, watch: Watch) -> None:
        if (wrong := self._wrong(watch)) is not None:
            self._note(watch, wrong)

    def _wrong(self, watch: Watch) -> Array | None:
        instruction = watch.site.instruction
        if instruction.opcode not in _EXACT:
            divisor = _operands(watch)[1]
            wrong = None if np.count_nonzero(divisor) == divisor.size else divisor == 0
        elif self._verdicts.get(instruction, True):
            wrong = _overflows(instruction.opcode, *_operands(watch))
        else:
            return None
        if wrong is not None and watch.undefined is not None:
            wrong = wrong & ~watch.undefined
        return wrong if wrong is not None and wrong.any() else None

    def _note(self, watch: Watch, wrong: Array) -> None:
        instruction, line, first = watch.site.instruction, watch.site.line, int(wrong.argmax())
        a, b = (int(values[first % values.size]) for values in _operands(watch))
        mistake = _Mistake(instruction, line, *self.locate(watch.threads[first]), (a, b))
        if instruction.opcode not in _EXACT:
            mistake = self._divisions.setdefault(line, mistake)
        else:
            if instruction not in self._verdicts:
                # Later overflows mostly follow from the first.
                is_first = self._overflow is None or self._overflow.line == line
                flow = DataFlow.of(self._functions[instruction])
                self._verdicts[instruction] = is_first and must_not_wrap(instruction, flow, self._source)
            if not self._verdicts[instruction]:
                return
            mistake = self._overflow = self._overflow or mistake
        mistake.tally.add(self.batch, watch.threads[np.broadcast_to(wrong, watch.threads.shape)])

    def reports(self) -> list[BlockFinding]:
        return [self._report(mistake) for mistake in self._mistakes]

    @property
    def _mistakes(self) -> list[_Mistake]:
        return [*self._divisions.values(), *filter(None, [self._overflow])]

    def _report(self, mistake: _Mistake, effect: str = "") -> BlockFinding:
        describe = self._overflow_report if mistake is self._overflow else self._division_report
        return describe(mistake, mistake.tally.others + effect)

    def among(self, others: list[BlockFinding]) -> list[BlockFinding]:
        """Its reports with the others'. Arithmetic on what an error has spoiled is not a mistake of its own."""
        own, errors = self.reports(), [report for report in others if report.finding.severity == "error"]
        if not own or not errors:
            return own + others
        causes = []
        for mistake, (finding, block) in zip(self._mistakes, own, strict=True):
            flow = DataFlow.of(self._functions[mistake.instruction])
            lines = {access.line for access in flow.addressed(mistake.instruction)}
            loads = {
                each.line
                for each in flow.before(mistake.instruction)
                if each.opcode == "ld" and "param" not in each.modifiers
            }
            loads -= lines if mistake is self._overflow else set()
            spoiled = any(error.finding.line in loads for error in errors)
            effects = [e for e in errors if e.finding.code == "out-of-bounds" and e.finding.line in lines]
            if effects and not spoiled:
                others = [report for report in others if report not in effects]
                array, line = effects[0].finding.fields.get("array", "its array"), effects[0].finding.line
                effect = f" The index that came of it lies outside {array}{on_line(line)}."
                finding = replace(self._report(mistake, effect).finding, severity="error")
            if not spoiled:
                causes.append(BlockFinding(finding, block))
        return causes + others

    def _division_report(self, mistake: _Mistake, more: str) -> BlockFinding:
        sign = "/" if mistake.instruction.opcode == "div" else "%"
        message = (
            f"{self.context.who(mistake.block, mistake.thread)} computed {mistake.operands[0]:,} {sign} 0, an integer "
            f"division by zero.{more} A GPU goes on, with a meaningless number. "
            f"Test the divisor first, as in b == 0 ? 0 : a {sign} b."
        )
        return BlockFinding(Finding("arithmetic", "error", mistake.line, message, "division-by-zero"), mistake.block)

    def _overflow_report(self, mistake: _Mistake, more: str) -> BlockFinding:
        opcode, (a, b) = mistake.instruction.opcode, mistake.operands
        exact, sign, is_int = _EXACT[opcode](a, b), OPERATORS[opcode], mistake.instruction.modifiers[-1] == "s32"
        half = 1 << (31 if is_int else 63)
        name, wider = ("an int", "long long") if is_int else ("a long long", "double")
        message = (
            f"{self.context.who(mistake.block, mistake.thread)} computed {a:,} {sign} {b:,}, which overflows {name}: "
            f"it got {(exact + half) % (2 * half) - half:,} for {exact:,}.{more} Widen an operand "
            f"first, as in ({wider})a {sign} b, and keep the result in a {wider}. "
            "If it is meant to wrap, make it unsigned."
        )
        return BlockFinding(Finding("arithmetic", "warning", mistake.line, message, "signed-overflow"), mistake.block)


def _may_divide_by_zero(instruction: Instruction) -> bool:
    if instruction.opcode not in ("div", "rem") or instruction.modifiers[-1][0] not in "su":
        return False
    divisor = instruction.operands[2]
    has_values = all(isinstance(operand, Register | Immediate) for operand in instruction.operands)
    return has_values and instruction.line is not None and not (isinstance(divisor, Immediate) and divisor.value)


def _without_addresses(candidates: list[Instruction], instructions: list[Instruction]) -> list[Instruction]:
    """Sums of 64 bits are nearly all a pointer plus a scaled index, and not worth their checking."""
    scaled = {
        number
        for each in instructions
        if each.opcode == "shl" and each.modifiers[-1] == "b64"
        for number in each.writes
    }
    return [
        each
        for each in candidates
        if scaled.isdisjoint(each.reads) and all(isinstance(part, Register | Immediate) for part in each.operands)
    ]


def _operands(watch: Watch) -> list[Array]:
    instruction = watch.site.instruction
    dtype, values = DTYPES[instruction.modifiers[-1]], iter(watch.values)
    return [
        constant(operand, dtype) if isinstance(operand, Immediate) else next(values).view(dtype)
        for operand in instruction.operands[1:]
    ]


def _overflows(opcode: str, a: Array, b: Array) -> Array | None:
    half = 1 << (8 * a.itemsize - 1)
    reach_a, reach_b = _reach(a, half), _reach(b, half)
    if (reach_a * reach_b if opcode == "mul" else reach_a + reach_b) < half:
        return None
    exact = np.int64 if a.itemsize < 8 else object
    result = _EXACT[opcode](a.astype(exact), b.astype(exact))
    return np.asarray((result < -half) | (result >= half), bool)


def _reach(values: Array, half: int) -> int:
    """The greatest magnitude, in one pass where none is negative."""
    if values.size == 1:
        return abs(int(values.item()))
    unsigned = values.view(f"u{values.itemsize}")
    highest = int(unsigned.item(unsigned.argmax()))
    return highest if highest < half else max(-int(values.item(values.argmin())), int(values.item(values.argmax())))
