"""Kernels under the two roofs of a card: its memory bandwidth and its rate of arithmetic."""

from collections.abc import Mapping
from typing import Any

from warplab.figures.plots import style
from warplab.figures.plots.plot import Plot, legend, provenance, with_recording
from warplab.figures.plots.scale import tick
from warplab.measurements import Times, label, significant


def roofline(
    times: Times, memory: Any, compute: Any, intensity: Mapping[Any, float] | None = None, title: str | None = None
) -> Plot:
    """The roofs are the bandwidth of the timing named `memory` and the arithmetic rate of the one named `compute`.

    Every other timing with flops is a point, at its `intensity` (operations a byte) or else at flops / bytes_moved.
    """

    def make(shown: Times) -> Plot:
        chart = _Roofline(shown, memory, compute, intensity or {})
        values = "; ".join(
            f"{label(key)}: {significant(y)} TFLOP/s at {significant(x)} operations a byte"
            for key, (x, y) in chart.points.items()
        )
        height = 3.7 + 0.08 * len(chart.points) + 0.3 * bool(title)
        return Plot(chart.paint, height, f"Roofline. {values}.", chart.verdict() + provenance(shown), title)

    return with_recording(times, Times, make)


class _Roofline:
    def __init__(self, times: Times, memory: Any, compute: Any, intensity: Mapping[Any, float]) -> None:
        self.memory, self.compute = memory, compute
        self.slope, self.peak = times[memory].gb_per_s / 1000, times[compute].tflops
        self.ridge = self.peak / self.slope
        self.points = {key: (float(x), times[key].tflops) for key, x in intensity.items()}
        for key, timing in times.items():
            if key not in (memory, compute, *intensity) and timing.flops and timing.bytes_moved:
                self.points[key] = (timing.flops / timing.bytes_moved, timing.tflops)
        if not self.points or min(x for x, _ in self.points.values()) <= 0:
            raise ValueError("A roofline needs timings with flops, and with bytes_moved or a positive intensity.")

    def roof(self, x: float) -> float:
        return min(self.peak, self.slope * x)

    def verdict(self) -> str:
        key, (x, y) = max(self.points.items(), key=lambda item: item[1][1])
        return (
            f"The roofs are measured: {significant(self.slope * 1000)} GB/s by “{label(self.memory)}” and "
            f"{significant(self.peak)} TFLOP/s by “{label(self.compute)}”. They meet at {significant(self.ridge)} "
            f"operations a byte. The highest point, “{label(key)}”, is at {y / self.roof(x):.0%} of its roof."
        )

    def paint(self, figure: Any, narrow: bool) -> None:
        axes = figure.subplots()
        xs = [x for x, _ in self.points.values()]
        left, right = min(*xs, self.ridge / 4) / 2, max(*xs, self.ridge * 2) * 2
        axes.plot([left, self.ridge], [self.roof(left), self.peak], color=style.ORANGE, label="memory roof")
        axes.plot([self.ridge, right], [self.peak] * 2, color=style.ORANGE, dashes=(4, 1.5), label="arithmetic roof")
        self._mark_points(axes)
        lowest = min(self.roof(left), *(y for _, y in self.points.values()))
        highest = max(self.peak, *(y for _, y in self.points.values()))
        axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(lowest / 1.5, highest * 1.8))
        axes.set(xlabel="operations a byte", ylabel="TFLOP/s")
        axes.xaxis.set_major_formatter(tick)
        axes.yaxis.set_major_formatter(tick)
        axes.tick_params(which="minor", labelleft=False, labelbottom=False)
        axes.grid()
        legend(figure, narrow)
        if narrow:
            figure.set_figheight(figure.get_figheight() + 0.1 * len(self.points))

    def _mark_points(self, axes: Any) -> None:
        """Points that all have keys `(series, x)` or `x` are joined into lines; named ones stand alone."""
        groups: dict[str, list[tuple[float, float]]] = {}
        for key, point in self.points.items():
            name = key if isinstance(key, str) else str(key[0]) if isinstance(key, tuple) else "measured"
            groups.setdefault(name, []).append(point)
        colors = [color for color in style.COLORS if color != style.ORANGE]
        for number, (name, points) in enumerate(groups.items()):
            look = {"color": colors[number % len(colors)], "marker": style.MARKERS[number % len(style.MARKERS)]}
            line = {"linewidth": 1, "markersize": 6} if len(points) > 1 else {"linestyle": "", "markersize": 8}
            axes.plot(*zip(*sorted(points), strict=True), label=name, **look, **line)
