"""The order that streams and events guarantee: a column for each stream, and an arrow for each "before"."""

import textwrap
from typing import Any

from warplab.figures.plots import style
from warplab.figures.plots.plot import Plot
from warplab.figures.plots.timelines import look_of
from warplab.runtime.queue_log import HOST, Operation, QueueLog

_MOST_DRAWN = 48
_MOST_REPORTED = 3


class StreamOrder(Plot):
    """The picture and the report, with the `operations`, `conflicts` and `unfinished` copies behind them."""

    def __init__(self, log: QueueLog) -> None:
        self.operations, self.conflicts, self.unfinished = log.operations, log.conflicts, log.unfinished
        drawn = log.operations[:_MOST_DRAWN]
        self._before = {operation: log.direct_predecessors(operation) for operation in drawn}
        self._rows: dict[Operation, int] = {}
        for operation in drawn:
            self._rows[operation] = 1 + max((self._rows[other] for other in self._before[operation]), default=-1)
        streams = {operation.stream for operation in drawn}
        self._columns = sorted(
            streams, key=lambda name: (name == HOST, not name.startswith("default"), len(name), name)
        )
        description = "; ".join(
            f"{operation} comes after {', '.join(str(other.number) for other in earlier) or 'nothing'}"
            for operation, earlier in self._before.items()
        )
        height = 0.4 + 0.56 * (1 + max(self._rows.values(), default=0))
        super().__init__(self._paint if drawn else None, height, f"Order of operations. {description}.", self._report())

    def _report(self) -> str:
        if not self.operations:
            return "Nothing was queued."
        parts = [f"Conflict: {conflict}" for conflict in self.conflicts[:_MOST_REPORTED]]
        if len(self.conflicts) > _MOST_REPORTED:
            parts.append(f"There are {len(self.conflicts)} conflicts in all.")
        if self.conflicts:
            parts.append("Use one stream, or record an event after the first and make the second's stream wait for it.")
        else:
            parts.append("No conflict: every two operations that share data are ordered.")
        if self.unfinished:
            parts.append(f"The host never waits for {self.unfinished[0]}, so it must not read that result yet.")
        if len(self.operations) > _MOST_DRAWN:
            parts.append(f"The first {_MOST_DRAWN} of {len(self.operations):,} operations are drawn.")
        return " ".join([*parts, "Simulated: arrows show order, and nothing here shows time."])

    def _place(self, operation: Operation) -> tuple[float, float]:
        return self._columns.index(operation.stream), self._rows[operation]

    def _paint(self, figure: Any, narrow: bool) -> None:
        from matplotlib.patches import Rectangle

        axes = figure.subplots()
        span = max(len(self._columns), 2 if narrow else 4)
        letters = (42 if narrow else 74) // span
        size = 8 if narrow else 9
        troubled = {operation for conflict in self.conflicts for operation in (conflict.first, conflict.second)}
        boxes = {}
        for operation in self._rows:
            x, y = self._place(operation)
            color = style.GREY if operation.kind in ("wait", "copy") else look_of(operation.kind, [])[0]
            edge: dict[str, Any] = {"ec": style.INK, "lw": 2} if operation in troubled else {"ec": color, "lw": 1}
            boxes[operation] = axes.add_patch(Rectangle((x - 0.4, y - 0.29), 0.8, 0.58, fc=(color, 0.25), **edge))
            name = "wait" if operation.kind == "wait" and len(operation.name) + 3 > letters else operation.name
            text = textwrap.fill(f"{operation.number} {name}", max(letters, 4), max_lines=2, placeholder="…")
            axes.text(x, y, text, ha="center", va="center", size=size, linespacing=1.0)

        def join(first: Operation, second: Operation, **look: Any) -> None:
            ends = {"patchA": boxes[first], "patchB": boxes[second], "shrinkA": 1, "shrinkB": 1}
            axes.annotate("", self._place(second), self._place(first), arrowprops=ends | look)

        for operation, earlier in self._before.items():
            for other in earlier:
                self._arrow(axes, other, operation)
        for conflict in self.conflicts:
            if conflict.second in boxes:
                join(conflict.first, conflict.second, arrowstyle="<->", color=style.PINK, lw=2.2, ls=(0, (2, 1)))
        for x, name in enumerate(self._columns):
            axes.text(x, -0.5, textwrap.fill(name, max(letters, 8)), ha="center", va="bottom", weight="bold", size=size)
        margin = (span - len(self._columns)) / 2 + 0.5
        axes.set(xlim=(-margin, len(self._columns) - 1 + margin), ylim=(max(self._rows.values()) + 0.4, -0.6))
        axes.set_axis_off()

    def _arrow(self, axes: Any, first: Operation, second: Operation) -> None:
        """From the foot of one box to the head of the next, crossing between the rows so as to miss other boxes."""
        (x0, y0), (x1, y1) = self._place(first), self._place(second)
        crossing = y0 + 0.43
        if x0 != x1:
            side = 0.5 if x1 > x0 else -0.5
            # A long way down runs in the gap beside the later column.
            path = [(x0 + side / 2, y0 + 0.29), (x0 + side / 2, crossing)]
            if y1 > y0 + 1:
                path += [(x1 - side, crossing), (x1 - side, y1 - 0.57)]
            x0, crossing = x1 - side / 2, y1 - 0.57
            axes.plot(*zip(*path, (x0, crossing), strict=True), color=style.INK, linewidth=1)
        else:
            crossing = y0 + 0.29
        look = {"arrowstyle": "-|>", "color": style.INK, "lw": 1, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 8}
        axes.annotate("", (x0, y1 - 0.29), (x0, crossing), arrowprops=look)
