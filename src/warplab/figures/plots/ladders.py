"""A bar for each version of a kernel, against a ceiling and a library."""

import textwrap
from collections.abc import Mapping
from typing import Any

from warplab.english import listing
from warplab.figures.plots import style
from warplab.figures.plots.plot import Plot, legend, provenance, with_recording
from warplab.figures.plots.scale import Scale, as_keys, tick
from warplab.measurements import Times, label


def ladder(
    times: Times,
    ceiling: Any = None,
    library: Any = None,
    unit: str | None = None,
    title: str | None = None,
    *,
    baseline: Any = None,
    predicted: Mapping[Any, float] | None = None,
    predicted_from: Any = None,
) -> Plot:
    """Bars in the order of `times`. `ceiling` names the timing to draw as a line, and `library` one or a list.

    With `baseline`, times are multiples of that one's. `predicted` values are in the plot's unit, or multiples of
    the measured value of `predicted_from`.
    """

    def make(shown: Times) -> Plot:
        scale = Scale(shown, unit, baseline)
        expected = scale.predictions(predicted or {}, predicted_from)
        bars = _Ladder(scale, ceiling, as_keys(library), expected)
        height = 0.7 + 0.46 * len(bars.rows) + 0.3 * bool(title) + 0.3 * (ceiling is not None or bool(expected))
        values = "; ".join(f"{label(key)}: {scale.text(scale.value(key))}" for key in shown)
        caption = f"{bars.verdict()} {scale.method()}{provenance(shown)}"
        return Plot(bars.paint, height, f"Bar chart. {values}.", caption, title)

    return with_recording(times, Times, make)


class _Ladder:
    def __init__(self, scale: Scale, ceiling: Any, libraries: list[Any], predicted: dict[Any, float]) -> None:
        self.scale, self.ceiling, self.libraries, self.predicted = scale, ceiling, libraries, predicted
        scale.times.select(*as_keys(ceiling), *libraries, *predicted)  # names a key that is not there
        self.rows = [key for key in scale.times if key != ceiling or key in libraries] or [ceiling]

    def verdict(self) -> str:
        scale = self.scale
        ours = [key for key in self.rows if key not in self.libraries] or self.rows
        best, worst = max(ours, key=scale.speed), min(ours, key=scale.speed)
        if scale.baseline is not None and len(ours) > 1:
            other = worst if worst != scale.baseline else best
            return f"“{label(other)}” takes {scale.value(other):.2f} times as long as “{label(scale.baseline)}”."
        if not (scale.is_rate or self.libraries) and self.ceiling is None and best != worst:
            shortest, longest = (f"{scale.text(scale.value(key))} (“{label(key)}”)" for key in (best, worst))
            return f"The times run from {shortest} to {longest}."
        peers = [key for key in dict.fromkeys([worst, *as_keys(self.ceiling), *self.libraries]) if key != best]
        opening = f"“{label(best)}” {'reaches' if scale.is_rate else 'takes'} {scale.text(scale.value(best))}"
        return f"{opening}: {listing([scale.against(best, peer) for peer in peers])}." if peers else f"{opening}."

    def paint(self, figure: Any, narrow: bool) -> None:
        axes, scale = figure.subplots(), self.scale
        widest = max([*(scale.spread(key)[1] for key in scale.times), *self.predicted.values()])
        for row, key in enumerate(self.rows):
            value = scale.value(key)
            is_library = key in self.libraries and len(self.libraries) < len(self.rows)
            look: dict[str, Any] = (
                {"color": style.BLUE}
                if not is_library
                else {"fc": style.tint(style.GREY), "ec": style.GREY, "hatch": "////"}
            )
            axes.barh(row, value, 0.42, linewidth=0.6, **look)
            axes.plot(scale.spread(key), [row, row], color=style.INK, linewidth=1, marker="|", markersize=5)
            name = textwrap.shorten(label(key), 48, placeholder="…") if narrow else label(key)
            axes.annotate(name, (0, row - 0.26), (4, 0), textcoords="offset points", va="bottom", in_layout=False)
            # The values stand in a column of their own, clear of the ceiling's line.
            axes.annotate(scale.text(value), (1, row), xycoords=("axes fraction", "data"), va="center", weight="bold")
        if self.ceiling is not None:
            level = scale.value(self.ceiling)
            text = f"{label(self.ceiling)}: {scale.text(level)}"
            for row in range(len(self.rows)):  # in pieces, so that it never strikes through a name
                look = {"color": style.ORANGE, "linewidth": 2.5, "solid_capstyle": "butt"}
                axes.plot([level, level], [row - 0.23, row + 0.3], label=None if row else text, **look)
        marks = [(self.predicted[key], row) for row, key in enumerate(self.rows) if key in self.predicted]
        if marks:
            look = {"marker": "D", "linestyle": "", "mfc": style.ORANGE, "mec": style.INK, "markersize": 7}
            axes.plot(*zip(*marks, strict=True), label="predicted", **look)
        axes.set(xlim=(0, widest * 1.04), ylim=(len(self.rows) - 0.5, -0.8), yticks=[], xlabel=scale.axis)
        axes.xaxis.set_major_formatter(tick)
        axes.locator_params(axis="x", nbins=4 if narrow else 7)
        axes.grid(axis="x")
        legend(figure, narrow)
