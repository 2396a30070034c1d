"""Loops whose turns hand values on through memory, as `total[t] += x[j]` does.

The accesses to that memory, and the few instructions between them, are replayed in their true order from a trial's
addresses and operands. The next trial's loads are given the replay's values. If it then makes the same accesses and
stores the same values, the replay was right.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from warplab.ptx.program import Immediate, Instruction, Register
from warplab.ptx.recurrences import is_plain, path_between
from warplab.sim import instructions
from warplab.sim.events import Array, Watch
from warplab.sim.fast_forward.guesses import Tables, bits, first_state, step_of, table_of
from warplab.sim.fast_forward.writes import Touch, TrialJournal, Unsuitable, numbered
from warplab.sim.instructions.decoder import DTYPES, FunctionFacts, constant
from warplab.sim.translate import TranslatedBlock


@dataclass
class _Expected:
    slots: Array
    cells: Array
    values: Array


class Forwarding:
    def __init__(self, latch: TranslatedBlock, journal: TrialJournal, facts: FunctionFacts) -> None:
        assert latch.basic_block.loop
        self.regions = {touch.part.region for touch in journal.touches if not touch.writes} & journal.written
        touches = self._touches(journal)
        self._accesses = {touch.instruction for touch in touches}
        self._registers, between = path_between(latch.basic_block.loop, self._accesses)
        self.taps = self._accesses.union(between)
        own = {each for block in latch.loop_blocks for each in block}
        if not (touches and own >= self._accesses and all(map(is_plain, between)) and all(map(_is_whole, touches))):
            raise Unsuitable
        self._facts = facts
        self._expected: list[_Expected] = []
        self._final: list[tuple[Touch, Array, Array]] = []  # a touch of each region, with its cells and their values

    def forget(self) -> None:
        self._expected = []

    def supply(self, touch: Touch, earlier: int) -> Array | None:
        """The values for a load that comes after this many accesses to the regions."""
        expected = self._expected[earlier] if earlier < len(self._expected) else None
        return expected.values if expected and expected.slots.size == touch.part.threads.size else None

    def holds(self, journal: TrialJournal, tape: list[Watch]) -> bool:
        pairs = self._paired(journal, tape)
        return len(pairs) == len(self._expected) and all(
            np.array_equal(touch.part.threads, expected.slots)
            and np.array_equal(touch.cells(touch.size)[:, 0], expected.cells)
            and (not touch.writes or (_stored(watch) == expected.values).all())
            for (touch, watch), expected in zip(pairs, self._expected, strict=True)
        )

    def commit(self) -> None:
        """The trial's stores were made in another order than the true one."""
        for touch, cells, values in self._final:
            touch.part.store.cells(touch.part.region, touch.size, True)[cells] = values

    def replay(self, journal: TrialJournal, tape: list[Watch], guesses: Tables, shape: tuple[int, int]) -> int:
        """From memory as it was before the trial. Returns the work that it took."""
        size = shape[0] * shape[1]
        pairs = [(touch, watch) for touch, watch in self._paired(journal, tape) if watch.threads[0] < size]
        tape = [watch for watch in tape if watch.site.instruction in self.taps and watch.threads[0] < size]
        state = first_state(tape) | {number: guesses[number][0] for number in self._registers & guesses.keys()}
        steps: dict[int, Callable[[int], None]] = {}
        tables: dict[int, Array] = {}
        self._final = []
        for region in self.regions:
            own = [(touch, watch) for touch, watch in pairs if touch.part.region is region]
            if not own:
                continue
            wanted = [touch.cells(touch.size)[: watch.threads.searchsorted(size), 0] for touch, watch in own]
            cells, places = numbered(wanted)
            touch = own[0][0]
            # Its last cell takes the accesses of lanes that make none.
            memory = touch.part.store.cells(region, touch.size, False).take(np.append(cells, cells[0]))
            self._final.append((touch, cells, memory[:-1]))
            for (_, watch), place in zip(own, places, strict=True):
                tables[id(watch)] = values = np.empty(shape, memory.dtype)
                index = table_of(place, watch.threads, shape, cells.size)
                steps[id(watch)] = self._access_step(watch, memory, index, values, state)
        ordered = [steps.get(id(watch)) or step_of(watch, self._registers, shape, self._facts, state) for watch in tape]
        for turn in range(shape[0]):
            for step in ordered:
                step(turn)
        self._expected = []
        for touch, watch in pairs:
            slots = watch.threads[: watch.threads.searchsorted(size)]
            cells = touch.cells(touch.size)[: slots.size, 0]
            self._expected.append(_Expected(slots, cells, tables[id(watch)].ravel().take(slots)))
        return shape[0] * sum(
            1 if id(each) in steps else instructions.cost(each.site.instruction).fixed for each in tape
        )

    def _access_step(
        self, watch: Watch, memory: Array, index: Array, values: Array, state: Tables
    ) -> Callable[[int], None]:
        instruction = watch.site.instruction
        data = instruction.operands[instruction.opcode == "st"]
        number = data.number if isinstance(data, Register) and data.number in self._registers else None

        def load(turn: int) -> None:
            values[turn] = state[instruction.writes[0]] = memory.take(index[turn])

        def store(turn: int) -> None:
            if number is not None:
                values[turn] = state[number].view(values.dtype)
            memory[index[turn]] = values[turn]

        if instruction.opcode != "st":
            return load
        values[:] = table_of(_stored(watch), watch.threads, values.shape, 0)
        return store

    def _touches(self, journal: TrialJournal) -> list[Touch]:
        return [touch for touch in journal.touches if touch.part.region in self.regions]

    def _paired(self, journal: TrialJournal, tape: list[Watch]) -> list[tuple[Touch, Watch]]:
        touches, watches = self._touches(journal), [each for each in tape if each.site.instruction in self._accesses]
        sizes = {(touch.part.region, touch.size) for touch in touches}
        if len(touches) != len(watches) or len(sizes) > len({region for region, _ in sizes}):
            raise Unsuitable
        pairs = list(zip(touches, watches, strict=True))
        if any(t.instruction is not w.site.instruction or t.part.threads.size != w.threads.size for t, w in pairs):
            raise Unsuitable
        return pairs


def _is_whole(touch: Touch) -> bool:
    """One value, as wide as its register."""
    data = touch.instruction.operands[touch.writes]
    is_as_wide = isinstance(data, Immediate) or (isinstance(data, Register) and data.bits == 8 * touch.size)
    return is_as_wide and touch.instruction.opcode in ("ld", "st") and touch.instruction.modifiers[-1] in DTYPES


def _stored(watch: Watch) -> Array:
    store: Instruction = watch.site.instruction
    data = store.operands[1]
    return bits(constant(data, DTYPES[store.modifiers[-1]]) if isinstance(data, Immediate) else watch.values[-1])
