"""The second, exact half of race detection: which accesses to the suspect cells does nothing order?

The accesses to a cell, in the order they ran, fall into runs that cannot race among themselves: reads, atomics, or
writes of one value. If each run happens before the next, so do all the later ones. So only neighbours are compared.
"""

from dataclasses import dataclass, field

import numpy as np

from warplab.analysis.context import BatchObserver, LaunchContext
from warplab.analysis.keys import sort_key
from warplab.analysis.logs.records import ThreadAccess
from warplab.analysis.races.happens_before import Epochs, HappensBefore
from warplab.analysis.races.messages import RacingPair
from warplab.analysis.races.screen import Suspects
from warplab.analysis.races.shadow_memory import (
    ATOMIC,
    READ,
    WRITTEN,
    MemoryKey,
    access_class,
    extent_of,
    lead_of,
    memory_key,
)
from warplab.sim.events import Access, AccessKind, Array, Batch
from warplab.sim.regions import Region

_ROWS_PER_SWEEP = 300_000
_EVENT_WEIGHT = 100  # an event costs about as much as this many rows
_MOST_PAIRS = 2_000_000
_WIDEST_CELL = 8


class Settled(Exception):
    """Every suspect array is known to have a race, so the run need not go on."""


@dataclass(frozen=True)
class _AccessSite:
    line: int | None
    kind: AccessKind
    region: Region
    width: int
    swaps: bool  # a compare-and-swap


@dataclass
class _Rows:
    """One row for each thread's access to each cell."""

    cell: Array
    access_class: Array
    value: Array
    instruction: Array
    epochs: Epochs

    def select(self, part: Array) -> "_Rows":
        epochs = self.epochs.select(part)
        return _Rows(self.cell[part], self.access_class[part], self.value[part], self.instruction[part], epochs)

    @classmethod
    def by_cell(cls, chunks: list["_Rows"]) -> "_Rows":
        """All the rows, by cell and then in the order they ran."""
        parts = [(c.cell, c.access_class, c.value, c.instruction, *c.epochs[:3]) for c in chunks]
        cell, how, value, instruction, thread, time, barrier_time = map(np.concatenate, zip(*parts, strict=True))
        acquired = None
        if any(c.epochs.acquired is not None for c in chunks):
            acquired = np.concatenate(
                [np.full(c.cell.size, None) if c.epochs.acquired is None else c.epochs.acquired for c in chunks]
            )
        rows = cls(cell, how, value, instruction, Epochs(thread, time, barrier_time, acquired))
        return rows.select(np.argsort(cell, kind="stable"))


class _Runs:
    def __init__(self, rows: _Rows) -> None:
        new_cell = np.append(True, rows.cell[1:] != rows.cell[:-1])
        begins = new_cell.copy()
        begins[1:] |= (rows.access_class[1:] != rows.access_class[:-1]) | (rows.value[1:] != rows.value[:-1])
        self.of_row = np.cumsum(begins) - 1
        self.start = np.flatnonzero(begins)
        self.size = np.diff(self.start, append=begins.size)
        self.has_previous = ~new_cell[self.start]
        self.has_next = np.append(self.has_previous[1:], False)

    def neighbours(self) -> tuple[Array, Array]:
        """Each row with each row of the next run. Where that is too many, with the first and last of them."""
        run = np.flatnonzero(self.has_next)
        a, m, b, n = self.start[run], self.size[run], self.start[run + 1], self.size[run + 1]
        large = (np.minimum(m, n) > 2) & ((m * n).sum() > _MOST_PAIRS)
        products = [_product(a[~large], m[~large], b[~large], n[~large])]
        if large.any():
            a, m, b, n = a[large], m[large], b[large], n[large]
            one = np.ones_like(a)
            products += [_product(end, one, b, n) for end in (a, a + m - 1)]
            products += [_product(a, m, end, one) for end in (b, b + n - 1)]
        first, second = map(np.concatenate, zip(*products, strict=True))
        return first, second


@dataclass
class _Watch:
    key: MemoryKey
    cell_size: int
    suspect: Array
    chunks: list[_Rows] = field(default_factory=list)
    weight: int = 0  # of the chunks added since the last sweep
    carried: int = 0
    swept: int = 0
    racy: bool = False


class RaceFinder(BatchObserver):
    """Must follow its `order` in the list of observers."""

    def __init__(self, context: LaunchContext, suspects: dict[MemoryKey, Suspects]) -> None:
        self.order = HappensBefore(context.block_size)
        self._context = context
        self._watches: dict[MemoryKey, _Watch] = {}
        for key, found in suspects.items():
            size = min(found.cell_size, _WIDEST_CELL)
            self._watches[key] = _Watch(key, size, np.repeat(found.cells, found.cell_size // size))
        self._instructions: dict[_AccessSite, int] = {}
        self._guesses: set[int] = set()
        self._conflicts: dict[tuple[MemoryKey, int, int, bool], RacingPair] = {}

    def on_access(self, access: Access) -> None:
        watch = self._watches.get(memory_key(access.region))
        if watch is None:
            return
        span = access.width // watch.cell_size
        cells = (self.order.positions(access) // watch.cell_size)[:, None] + np.arange(span)
        rows, columns = np.nonzero(watch.suspect[cells % watch.suspect.size])
        if not rows.size:
            return
        how = access_class(access)
        value = _cell_values(access, watch.cell_size)[rows, columns] if how == WRITTEN else np.zeros(rows.size, "u8")
        instruction = _AccessSite(
            access.site.line, access.kind, access.region, access.width, ".cas" in access.site.opcode
        )
        number = self._instructions.setdefault(instruction, len(self._instructions))
        columns_of_one_value = np.full(rows.size, how, np.uint8), value, np.full(rows.size, number, np.int32)
        watch.chunks.append(_Rows(cells[rows, columns], *columns_of_one_value, self.order.now(access.threads[rows])))
        watch.weight += rows.size + _EVENT_WEIGHT
        if watch.weight > max(_ROWS_PER_SWEEP, watch.carried):
            self._sweep(watch, carry=True)
            self._drop_if_settled(watch)

    def on_batch_end(self, batch: Batch) -> None:
        shared = [watch for watch in self._watches.values() if isinstance(watch.key, int)]
        for watch in shared:
            self._sweep(watch, carry=False)
        if len(shared) == len(self._watches):
            self.order.forget_warp_syncs()
        if batch.first_block + batch.blocks < self._context.blocks:
            for watch in shared:
                self._drop_if_settled(watch)

    def conflicts(self) -> list[RacingPair]:
        for watch in self._watches.values():
            self._sweep(watch, carry=False)
        return list(self._conflicts.values())

    def _drop_if_settled(self, watch: _Watch) -> None:
        if not watch.racy or watch.swept < _ROWS_PER_SWEEP:
            return
        for (key, *_), conflict in self._conflicts.items():
            conflict.counted_all &= key != watch.key
        del self._watches[watch.key]
        if not self._watches:
            raise Settled

    def _sweep(self, watch: _Watch, carry: bool) -> None:
        if not watch.weight:
            watch.chunks = watch.chunks if carry else []
            return
        rows = _Rows.by_cell(watch.chunks)
        self._excuse_guesses(rows)
        runs = _Runs(rows)
        self._compare(watch, rows, runs)
        watch.chunks = [_still_needed(rows, runs)] if carry else []
        watch.carried = sum(chunk.cell.size for chunk in watch.chunks)
        watch.swept, watch.weight = watch.swept + watch.weight, 0

    def _excuse_guesses(self, rows: _Rows) -> None:
        """A plain read that a compare-and-swap then checks is the usual start of a retry loop, and counts as atomic."""
        swaps = np.array([instruction.swaps for instruction in self._instructions])
        if not swaps.any():
            return
        order = np.lexsort((rows.epochs.thread, rows.cell))
        this, following = order[:-1], order[1:]
        same = (rows.cell[this] == rows.cell[following]) & (rows.epochs.thread[this] == rows.epochs.thread[following])
        checked = this[same & (rows.access_class[this] == READ) & swaps[rows.instruction[following]]]
        self._guesses.update(np.unique(rows.instruction[checked]).tolist())
        rows.access_class[np.isin(rows.instruction, list(self._guesses))] = ATOMIC

    def _compare(self, watch: _Watch, rows: _Rows, runs: _Runs) -> None:
        first, second = self._unordered(watch, rows, *runs.neighbours())
        if first.size:
            echo, harmless = _harmless(rows, runs, first, second)
            if harmless.any():
                # A pair that is let off breaks the chain of neighbours, so look again without those reads.
                rest = rows.select(~echo)
                self._compare(watch, rest, _Runs(rest))
            self._note(watch, rows, first[~harmless], second[~harmless], same_value=False)
        repeats = np.flatnonzero((rows.access_class[1:] == WRITTEN) & (runs.of_row[1:] == runs.of_row[:-1]))
        self._note(watch, rows, *self._unordered(watch, rows, repeats, repeats + 1), same_value=True)

    def _unordered(self, watch: _Watch, rows: _Rows, first: Array, second: Array) -> tuple[Array, Array]:
        loads = np.array([instruction.kind == "load" for instruction in self._instructions])[rows.instruction]
        thread = rows.epochs.thread
        candidates = (thread[first] != thread[second]) & ~(loads[first] & loads[second])
        first, second = first[candidates], second[candidates]
        if not first.size:
            return first, second
        atomic_at = np.where(rows.access_class[first] == ATOMIC, rows.cell[first] * watch.cell_size, -1)
        ordered = self.order.ordered(rows.epochs.select(first), rows.epochs.select(second), watch.key, atomic_at)
        return first[~ordered], second[~ordered]

    def _note(self, watch: _Watch, rows: _Rows, first: Array, second: Array, same_value: bool) -> None:
        if not first.size:
            return
        watch.racy |= not same_value
        thread, stride = rows.epochs.thread, self.order.block_stride
        one, other = thread[first], thread[second]
        distance = (one >> 5 != other >> 5).astype(np.int8) + (one // stride != other // stride)
        kinds = sort_key(rows.instruction[first], rows.instruction[second])
        for kind in np.unique(kinds).tolist():
            pairs = np.flatnonzero(kinds == kind)
            # The farthest pair shows what the repair must be: __syncwarp would not mend a race between warps.
            example = pairs[np.argmax(distance[pairs])]
            touches = self._touch(watch, rows, first[example]), self._touch(watch, rows, second[example])
            writers = thread[(rows.cell == rows.cell[first[example]]) & (rows.access_class == WRITTEN)]
            both_write = bool(one[example] in writers and other[example] in writers)
            found = RacingPair(*touches, same_value, both_write, int(rows.epochs.time[second[pairs]].min()))
            known = self._conflicts.setdefault((watch.key, kind >> 32, kind & 0xFFFFFFFF, same_value), found)
            if found.distance > known.distance:
                known.first, known.second, known.both_write = found.first, found.second, found.both_write
            offsets = rows.cell[first[pairs]] % watch.suspect.size * watch.cell_size
            region = list(self._instructions)[kind >> 32].region
            elements = (offsets - lead_of(region) - found.first.array.start) // found.first.array.item_size
            known.elements = np.union1d(known.elements, elements)

    def _touch(self, watch: _Watch, rows: _Rows, row: int) -> ThreadAccess:
        instruction = list(self._instructions)[rows.instruction[row]]
        region = instruction.region
        offset = int(rows.cell[row]) * watch.cell_size % extent_of(region) - lead_of(region)
        array = self._context.names.at(region, offset, instruction.width, instruction.kind != "load")
        block, thread = divmod(int(rows.epochs.thread[row]), self.order.block_stride)
        index, member = (offset - array.start) // array.item_size, array.member_at(offset, instruction.width)
        return ThreadAccess(block, thread, instruction.line, instruction.kind, array, index, member)


def _product(a: Array, m: Array, b: Array, n: Array) -> tuple[Array, Array]:
    """For each i, every pair from the `m[i]` rows at `a[i]` and the `n[i]` rows at `b[i]`."""
    counts = m * n
    which = np.repeat(np.arange(counts.size), counts)
    within = np.arange(which.size) - (np.cumsum(counts) - counts)[which]
    row, column = np.divmod(within, n[which])
    return a[which] + row, b[which] + column


def _cell_values(access: Access, cell_size: int) -> Array:
    member = np.dtype(f"u{access.width // len(access.values)}")
    members = np.empty((access.threads.size, len(access.values)), member)
    for column, values in enumerate(access.values):
        members[:, column] = values
    return members.view(f"u{cell_size}").astype(np.uint64)


def _harmless(rows: _Rows, runs: _Runs, first: Array, second: Array) -> tuple[Array, Array]:
    """A thread that wrote a value and reads it back gets the same, whoever else is writing that same value.

    Returns which rows are such reads, and which pairs are one of them with such a write.
    """
    run, thread = runs.of_row, rows.epochs.thread
    writes = rows.access_class == WRITTEN
    echo = (rows.access_class == READ) & runs.has_previous[run]
    echo[echo] = np.isin(sort_key(run[echo] - 1, thread[echo]), sort_key(run[writes], thread[writes]))
    rewritten = writes[second] & (rows.value[second] == rows.value[runs.start[run[first] - 1]])
    return echo, echo[second] | (echo[first] & rewritten)


def _still_needed(rows: _Rows, runs: _Runs) -> _Rows:
    """The last two runs of each cell, since the last may yet grow; and in them, each thread's latest access."""
    recent = ~runs.has_next | np.append(~runs.has_next[1:], False)
    kept = np.flatnonzero(recent[runs.of_row])[::-1]
    _, latest = np.unique(sort_key(runs.of_row[kept], rows.epochs.thread[kept]), return_index=True)
    return rows.select(np.sort(kept[latest]))
