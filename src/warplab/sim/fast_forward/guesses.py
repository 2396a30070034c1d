"""Better guesses at what a loop carries into each turn, from a trial of worse ones.

A table has a row for each turn and a column for each thread. Its first row is always right.
"""

from collections.abc import Callable

import numpy as np

from warplab.ptx.program import Immediate, Register
from warplab.ptx.recurrences import Recurrence
from warplab.sim import instructions
from warplab.sim.events import Array, Watch
from warplab.sim.instructions.decoder import DTYPES, FunctionFacts, constant
from warplab.sim.registers import UNSIGNED

Tables = dict[int, Array]


def bits(table: Array) -> Array:
    return table.view(UNSIGNED[table.itemsize])


def improved(
    recurrence: Recurrence, before: Tables, after: Tables, tape: list[Watch], facts: FunctionFacts, carefully: bool
) -> tuple[Tables, int]:
    """New tables for the recurrence's registers, and the work that they took. `tape` is what its instructions read."""
    number = recurrence.carried[0]
    turns, threads = before[number].shape
    tape = [watch for watch in tape if watch.threads[0] < turns * threads]
    if recurrence.shape == "choice":
        return {
            n: _chosen(before[n], after[n], recurrence.is_compared and not carefully) for n in recurrence.carried
        }, 0
    if recurrence.shape == "count":
        return {number: _counted(bits(before[number]), bits(after[number]))}, 0
    if recurrence.shape == "sum" and not carefully:
        return {number: _summed(recurrence, before[number], tape)}, turns * len(tape) // 16
    work = turns * sum(instructions.cost(watch.site.instruction).fixed for watch in tape)
    return _replayed(recurrence, before, tape, facts), work


def _counted(before: Array, after: Array) -> Array:
    steps = np.concatenate((before[:1], (after - before)[:-1]))
    return np.cumsum(steps, axis=0, dtype=before.dtype)


def _chosen(before: Array, after: Array, may_be_extreme: bool) -> Array:
    history = np.concatenate((before[:1].view(after.dtype), after[:-1]))
    if may_be_extreme and after.dtype.kind != "b":
        for extreme in (np.fmax, np.fmin):
            if (extreme(before.view(after.dtype), after) == after).all():
                return extreme.accumulate(history, axis=0)
    replaced = np.concatenate((np.ones_like(before[:1], bool), (bits(after) != bits(before))[:-1]))
    latest = np.maximum.accumulate(replaced * np.arange(len(before))[:, None], axis=0)
    return np.take_along_axis(history, latest, axis=0)


def _summed(recurrence: Recurrence, before: Array, tape: list[Watch]) -> Array:
    """Each addition rounds, so they must be made in their order."""
    dtype = np.dtype(f"f{before.itemsize}")
    adding = [watch for watch in tape if watch.site.instruction.opcode != "mov"]
    terms = [table_of(_term(recurrence, watch), watch.threads, before.shape, -0.0) for watch in adding]
    if not terms:
        return before[:1].repeat(len(before), axis=0)
    steps = np.stack(terms, axis=1).reshape(-1, before.shape[1])
    sums = np.empty((len(steps) + 1, before.shape[1]), dtype)
    sums[0] = before[0].view(dtype)
    if steps.dtype == dtype and before.shape[1] < 64:
        sums[1:] = steps
        np.add.accumulate(sums, axis=0, out=sums)
    else:
        for total, step, new_total in zip(sums, steps, sums[1:], strict=False):
            np.add(total, step, new_total)
    return sums[: -1 : len(terms)]


def _term(recurrence: Recurrence, watch: Watch) -> Array:
    instruction = watch.site.instruction
    dtype, read = DTYPES[instruction.modifiers[-1]], dict(zip(instruction.reads, watch.values, strict=True))
    factors = [
        constant(operand, dtype) if isinstance(operand, Immediate) else read[operand.number].view(dtype)
        for operand in instruction.operands[1:]
        if isinstance(operand, Immediate)
        or (isinstance(operand, Register) and operand.number not in recurrence.registers)
    ]
    if len(factors) == 2:
        return np.asarray(np.multiply(*factors, dtype=np.float64))
    return -factors[0] if instruction.opcode == "sub" else factors[0]


def table_of(values: Array, slots: Array, shape: tuple[int, ...], otherwise: float) -> Array:
    size = shape[0] * shape[1]
    count = int(slots.searchsorted(size))
    if count == size and values.size > 1:
        return values[:size].reshape(shape)
    table = np.full(size, otherwise, values.dtype)
    table[slots[:count]] = values[:count]
    return table.reshape(shape)


def _replayed(recurrence: Recurrence, before: Tables, tape: list[Watch], facts: FunctionFacts) -> Tables:
    """Run the recurrence's own instructions, and no others, turn by turn."""
    tables = {number: bits(before[number]).copy() for number in recurrence.carried}
    shape = tables[recurrence.carried[0]].shape
    state = first_state(tape) | {number: before[number][0] for number in tables}
    steps = [step_of(watch, recurrence.registers, shape, facts, state) for watch in tape]
    for turn in range(shape[0] - 1):
        for step in steps:
            step(turn)
        for number, table in tables.items():
            table[turn + 1] = state[number].view(table.dtype)
    return {number: table.view(before[number].dtype) for number, table in tables.items()}


def first_state(tape: list[Watch]) -> Tables:
    """What lanes that skip an instruction keep does not matter, but it must have a type."""
    return {n: value[:1] for watch in tape for n, value in zip(watch.site.instruction.reads, watch.values, strict=True)}


def step_of(
    watch: Watch, replayed: frozenset[int], shape: tuple[int, ...], facts: FunctionFacts, state: Tables
) -> Callable[[int], None]:
    """Runs an instruction for one turn, with the `replayed` registers from `state` and the others from the tape."""
    instruction = watch.site.instruction
    operation: Callable[[Tables], None] = instructions.build(instruction, facts)  # type: ignore[assignment]  # it only computes
    inputs = [
        (number, table_of(values, watch.threads, shape, 0))
        for number, values in zip(instruction.reads, watch.values, strict=True)
        if number not in replayed
    ]
    active = table_of(np.ones(1, bool), watch.threads, shape, 0)
    counts, result = active.sum(axis=1).tolist(), instruction.writes[0]

    def step(turn: int) -> None:
        if not counts[turn]:
            return
        for number, table in inputs:
            state[number] = table[turn]
        old = state.get(result)
        operation(state)
        if counts[turn] < shape[1] and old is not None:
            state[result] = np.where(active[turn], state[result], old.view(state[result].dtype))

    return step
