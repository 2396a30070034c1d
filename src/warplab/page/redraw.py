"""Draws one of the book's figures again, from the reader's source and shape and the book's arguments."""

import difflib
from typing import Any

from warplab.analysis.launch_analysis import Analysis
from warplab.analysis.pipeline import analyse
from warplab.figures import FIGURES, launch_file, report_html
from warplab.figures.margins import annotations, described
from warplab.findings import KernelError
from warplab.inputs.toml_table import Table
from warplab.page.fields import check_threads, read_fields, read_shape, read_shared


def redraw(request: Table) -> dict[str, Any]:
    """`pictures` is parallel to the request's `figures`, and absent if the kernel could not run."""
    stored, source, fields = request.table("launch").values, request.text("source", ""), read_fields(request)
    grid, block = (read_shape(fields, name, stored[name]) for name in ("grid", "block"))
    check_threads(grid, block)
    try:
        analysis = analyse(launch_file.restore(stored, source, grid, block, read_shared(fields, stored["shared"])))
    except KernelError as error:
        return described(error.findings)
    notes: list[str] = []
    pictures = [_picture(analysis, figure, stored["source"], notes) for figure in request.tables("figures")]
    return annotations(analysis) | {"pictures": pictures, "notes": notes}


def _picture(analysis: Analysis, figure: Table, books_source: str, notes: list[str]) -> str:
    name = figure.text("figure", choices=[*FIGURES, "report"])
    if name == "report":
        return report_html(analysis)
    options = dict(figure.table("options").values)
    if "line" in options:
        options["line"] = moved_line(books_source, analysis.source, options["line"])
    try:
        return FIGURES[name](analysis, **options).to_html()
    except ValueError as error:  # the block, warp or array that the book chose is gone
        notes.append(f"{error} So the figure makes its own choice.")
        return FIGURES[name](analysis).to_html()


def moved_line(before: str, after: str, line: int) -> int | None:
    """Where a line stands after an edit. None if it was deleted."""
    matcher = difflib.SequenceMatcher(None, before.split("\n"), after.split("\n"), autojunk=False)
    for _, start, stop, new_start, new_stop in matcher.get_opcodes():
        if start < line <= stop and new_start < new_stop:
            return min(new_start + line - start, new_stop)
    return None
