"""The playground's two views that are not figures: the counters, and the arrays after the launch."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warplab.analysis.binding.launch import ArrayArgument
from warplab.analysis.counters.totals import CONFIRMED
from warplab.analysis.launch_analysis import Analysis
from warplab.english import plural
from warplab.figures.labels import launch_name
from warplab.page.playground import values
from warplab.page.playground.launch import LaunchInput
from warplab.page.templates import render

_MOST_ROWS = 32
_MOST_COLUMNS = 32
_MOST_MEMBERS = 8
_ROW = 8


@dataclass(frozen=True)
class _Contents:
    name: str
    summary: str
    changed: bool
    columns: list[str]
    rows: list[tuple[str, list[tuple[str, bool]]]]  # a label, and each cell's text with whether it changed


def counters_html(analysis: Analysis) -> str:
    counters = analysis.counters
    rows = []
    for key in counters:
        by_line = {line: counts[key] for line, counts in counters.by_line.items() if line and counts[key]}
        if counters[key] or key in CONFIRMED:
            most = max(sorted(by_line), key=by_line.__getitem__, default=None)
            rows.append((key.replace("_", " ").capitalize(), f"{counters[key]:,}", most, counters.label(key)))
    return render("counters", subtitle=_subtitle(analysis), rows=rows, notes=counters.notes)


def results_html(analysis: Analysis, arguments: list[LaunchInput]) -> str:
    pairs = zip((each for each in arguments if each.kind == "array"), analysis.bound.arrays, strict=True)
    arrays = sorted((_contents(analysis, *pair) for pair in pairs), key=lambda contents: not contents.changed)
    return render("results", subtitle=_subtitle(analysis), arrays=arrays, printed=analysis.result.printed)


def _subtitle(analysis: Analysis) -> str:
    return f"{analysis.kernel}, {launch_name(analysis)}, simulated"


def _contents(analysis: Analysis, argument: LaunchInput, array: ArrayArgument) -> _Contents:
    size = argument.element.size
    before, after = (
        raw.reshape(-1, size) for raw in (array.allocation.data, analysis.result.contents(array.allocation))
    )
    changed, parts = (before != after).any(axis=1), values.leaves(argument.element)
    is_matrix = len(array.shape) > 1
    width = array.shape[-1] * array.dtype.itemsize // size if is_matrix else _ROW
    starts = range(0, len(after), width)
    rows = [
        (
            f"row {start // width}" if is_matrix else f"[{start}]",
            [
                (_text(after[i], parts), changed[i])
                for i in range(start, min(start + min(width, _MOST_COLUMNS), len(after)))
            ],
        )
        for start in starts[:_MOST_ROWS]
    ]
    shown = sum(len(cells) for _, cells in rows)
    summary = f"{plural(len(after), 'element')}, {f'{changed.sum():,} changed' if changed.any() else 'unchanged'}"
    columns = [f"{'' if is_matrix else '+'}{n}" for n in range(min(width, _MOST_COLUMNS, len(after)))]
    return _Contents(argument.name, summary + f", {shown:,} shown" * (shown < len(after)), changed.any(), columns, rows)


def _text(element: NDArray[np.uint8], parts: values.Leaves) -> str:
    numbers: list[Any] = [
        element[start : start + dtype.itemsize].view(dtype)[0] for start, dtype in parts[:_MOST_MEMBERS]
    ]
    texts = [f"{number:.6g}" if number.dtype.kind == "f" else str(number).lower() for number in numbers]
    return texts[0] if len(parts) == 1 else f"({', '.join(texts)}{', …' * (len(parts) > _MOST_MEMBERS)})"
