"""The accesses to suspect cells as a table, and its runs of accesses that cannot race among themselves."""

from dataclasses import dataclass

import numpy as np

from warplab.analysis.keys import sort_key
from warplab.analysis.races.happens_before import Epochs
from warplab.analysis.races.shadow_memory import READ, WRITTEN
from warplab.sim.events import Array

_MOST_PAIRS = 2_000_000


@dataclass
class AccessRows:
    """One row for each thread's access to each cell."""

    cell: Array
    access_class: Array
    value: Array
    instruction: Array
    epochs: Epochs

    def select(self, part: Array) -> "AccessRows":
        epochs = self.epochs.select(part)
        return AccessRows(self.cell[part], self.access_class[part], self.value[part], self.instruction[part], epochs)

    @classmethod
    def by_cell(cls, chunks: list["AccessRows"]) -> "AccessRows":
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


class Runs:
    def __init__(self, rows: AccessRows) -> None:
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


def echoes(rows: AccessRows, runs: Runs, first: Array, second: Array) -> tuple[Array, Array]:
    """A thread that wrote a value and reads it back gets the same, whoever else is writing that same value.

    Returns which rows are such reads, and which pairs are one of them with such a write.
    """
    run, thread = runs.of_row, rows.epochs.thread
    writes = rows.access_class == WRITTEN
    echo = (rows.access_class == READ) & runs.has_previous[run]
    echo[echo] = np.isin(sort_key(run[echo] - 1, thread[echo]), sort_key(run[writes], thread[writes]))
    rewritten = writes[second] & (rows.value[second] == rows.value[runs.start[run[first] - 1]])
    return echo, echo[second] | (echo[first] & rewritten)


def still_needed(rows: AccessRows, runs: Runs) -> AccessRows:
    """The last two runs of each cell, since the last may yet grow; and in them, each thread's latest access."""
    recent = ~runs.has_next | np.append(~runs.has_next[1:], False)
    kept = np.flatnonzero(recent[runs.of_row])[::-1]
    _, latest = np.unique(sort_key(runs.of_row[kept], rows.epochs.thread[kept]), return_index=True)
    return rows.select(np.sort(kept[latest]))


def _product(a: Array, m: Array, b: Array, n: Array) -> tuple[Array, Array]:
    """For each i, every pair from the `m[i]` rows at `a[i]` and the `n[i]` rows at `b[i]`."""
    counts = m * n
    which = np.repeat(np.arange(counts.size), counts)
    within = np.arange(which.size) - (np.cumsum(counts) - counts)[which]
    row, column = np.divmod(within, n[which])
    return a[which] + row, b[which] + column
