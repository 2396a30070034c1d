"""Holds a launch's counters against its budget."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from warplab.english import suggestion
from warplab.exercises.verdict import BudgetUse
from warplab.inputs.errors import InputError

if TYPE_CHECKING:
    from warplab.analysis.counters.totals import Counters

SUMS = {
    "global_sectors": ("global_load_sectors", "global_store_sectors"),
    "shared_bank_conflicts": ("shared_load_conflicts", "shared_store_conflicts"),
}
_LABELS = {
    "global_sectors": "sectors read and written",
    "global_load_sectors": "sectors read",
    "global_store_sectors": "sectors written",
    "global_loads": "global reads",
    "global_stores": "global writes",
    "shared_bank_conflicts": "bank conflicts",
    "shared_load_conflicts": "bank conflicts in reads",
    "shared_store_conflicts": "bank conflicts in writes",
}


def costs(budget: Mapping[str, float], counters: "Counters") -> list[BudgetUse]:
    return [_cost(key, int(limit), counters) for key, limit in budget.items()]


def _cost(key: str, limit: int, counters: "Counters") -> BudgetUse:
    parts = SUMS.get(key, (key,))
    if parts[0] not in counters:
        raise InputError(f"the budget's key {key!r} is not a counter.{suggestion(key, [*SUMS, *counters])}")
    used = sum(counters[part] for part in parts)
    by_line = {line: sum(counts[part] for part in parts) for line, counts in counters.by_line.items() if line}
    line = max(sorted(by_line), key=by_line.__getitem__, default=None) if used else None
    label = _LABELS.get(key, key.replace("_", " "))
    if qualifier := next(filter(None, map(counters.label, parts)), ""):
        label += f" ({qualifier})"
    return BudgetUse(key, label, used <= limit, used, limit, line)
