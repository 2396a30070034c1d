"""Atomics. Threads that aim at one address take their turns in the order of their numbers."""

from collections.abc import Callable

import numpy as np

from warplab.ptx.program import Register
from warplab.sim import poison
from warplab.sim.addressing import Part
from warplab.sim.events import Array
from warplab.sim.instructions.compare import choose
from warplab.sim.instructions.decoder import Builder, Decoder, Executor
from warplab.sim.instructions.float_formats import decoded, encoded, halves_of, paired
from warplab.sim.instructions.memory_operand import Accessor, assembled
from warplab.sim.instructions.rounding import exact_sum, flushed
from warplab.sim.registers import CLEAN, UNSIGNED, Registers

Update = Callable[..., Array]

_UPDATES: dict[str, Update] = {
    "add": np.add,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "exch": lambda old, value: value,
    "inc": lambda old, limit: np.where(old >= limit, 0, old + 1),
    "dec": lambda old, limit: np.where((old == 0) | (old > limit), limit, old - 1),
    "cas": lambda old, expected, value: choose(value, old, old == expected),
}
_STEPS_PER_DETOUR = 16


def _atomic(decoder: Decoder) -> Executor:
    has_result = decoder.opcode == "atom"
    result = decoder.operands[0] if has_result else None
    operands = decoder.operands[1 + has_result :]
    readers = [decoder.reader(operand, decoder.dtype) for operand in operands]
    dtype, unsigned = decoder.dtype, UNSIGNED[decoder.dtype.itemsize]
    accessor = Accessor(decoder, int(has_result), "atomic", dtype.itemsize, 1)
    update = _update(decoder)

    def run_part(
        registers: Registers, part: Part, values: list[Array], marks: Array, serial: int
    ) -> tuple[Array, Array]:
        count, (skipped, index) = part.threads.size, part.place(dtype.itemsize)
        index, *values = (each.repeat(count // each.size) for each in (index, *map(part.of, values)))
        cells, place = part.store.cells(part.region, dtype.itemsize, True).view(dtype)[skipped:], (skipped, index)
        # Only the adder for global memory flushes subnormals.
        flushes = decoder.type == "f32" and part.region.space == "global"
        old, steps = _take_turns(cells, index, update, [flushed(values[0])] if flushes else values)
        if flushes:
            cells[index] = flushed(cells[index])
        registers.machine.charge_detour(0, steps // _STEPS_PER_DETOUR)
        if registers.machine.listeners["on_access"]:
            accessor.announce(registers, part, [old.view(unsigned), update(old, *values).view(unsigned)], serial)
        old_marks, new_marks = accessor.loaded_marks(registers, part, place), part.of(marks)
        if old_marks is not CLEAN and not decoder.has("exch"):
            new_marks = np.maximum(poison.smeared(old_marks), new_marks)
        accessor.store_marks(registers, part, place, np.broadcast_to(new_marks, count) if new_marks.any() else CLEAN)
        return old.view(unsigned), old_marks

    def run(registers: Registers) -> None:
        machine, address = registers.machine, accessor.last_address(registers)
        values = [read(registers) for read in readers]
        marks = poison.smeared(poison.marks_of(registers, decoder.instruction, operands[-1]))
        parts, serial = accessor.parts(registers), next(machine.serials)
        done = [run_part(registers, part, values, marks, serial) for part in parts]
        if isinstance(result, Register):
            registers[result.number] = old = assembled(registers, parts, [old for old, _ in done], unsigned)
            registers.mark(result.number, assembled(registers, parts, [marks for _, marks in done], CLEAN.dtype))
            if result.number in decoder.facts.read:
                machine.note_poll(registers.frame.site(decoder.instruction), address, old)

    return run


def _update(decoder: Decoder) -> Update:
    single = decoder.type.removesuffix("x2")
    if single not in ("f16", "bf16"):
        return _UPDATES[decoder.choice(*_UPDATES)]

    def add(a: Array, b: Array) -> Array:
        return encoded(exact_sum(decoded(a, single), decoded(b, single)), single, "rn")

    def add_pairs(a: Array, b: Array) -> Array:
        return paired(*map(add, halves_of(a, single), halves_of(b, single)))

    return add if single == decoder.type else add_pairs


def _take_turns(cells: Array, index: Array, update: Update, values: list[Array]) -> tuple[Array, int]:
    """Apply every update. Returns what each thread found, and how many steps that took."""
    order = np.argsort(index, kind="stable")
    index, values = index[order], [value[order] for value in values]
    starts = np.flatnonzero(np.concatenate(([True], index[1:] != index[:-1])))
    lengths = np.concatenate((starts[1:], [index.size])) - starts
    found = np.empty(index.size, cells.dtype)
    longest = steps = int(lengths.max())
    if longest <= starts.size:
        for turn in range(longest):
            turns = starts[lengths > turn] + turn
            found[turns] = old = cells[index[turns]]
            cells[index[turns]] = update(old, *(value[turns] for value in values))
    else:
        steps = 0
        for start, length in zip(starts.tolist(), lengths.tolist(), strict=True):
            queue, cell = slice(start, start + length), cells[index[start] :][:1]
            steps += _serve_queue(cell, update, [value[queue] for value in values], found[queue])
    old = np.empty_like(found)
    old[order] = found
    return old, steps


def _serve_queue(cell: Array, update: Update, values: list[Array], found: Array) -> int:
    """Many threads, one address."""
    if isinstance(update, np.ufunc) or update is _UPDATES["exch"]:
        history = np.concatenate((cell, values[0]))
        if isinstance(update, np.ufunc):
            history = update.accumulate(history, dtype=cell.dtype)
        found[:], cell[:] = history[:-1], history[-1]
        return 1
    # Pass over all whose update would change nothing, such as those that find a lock taken.
    window = found.size if update is _UPDATES["cas"] else 1
    served = steps = 0
    while served < found.size:
        updated = update(cell, *(value[served : served + window] for value in values))
        changes = updated.view(UNSIGNED[cell.itemsize]) != cell.view(UNSIGNED[cell.itemsize])
        last = int(changes.argmax()) if changes.any() else changes.size - 1
        found[served : served + last + 1] = cell
        cell[:] = updated[last]
        served, steps = served + last + 1, steps + 1
    return steps


BUILDERS: dict[str, Builder] = {"atom": _atomic, "red": _atomic}
