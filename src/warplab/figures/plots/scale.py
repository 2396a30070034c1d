"""Turns timings into the numbers on an axis."""

from collections.abc import Mapping
from typing import Any

from warplab.measurements import Times, label, significant

_AXES = {
    "GB/s": "GB/s (higher is better)",
    "TFLOP/s": "TFLOP/s (higher is better)",
    "ms": "milliseconds (lower is better)",
    "us": "microseconds (lower is better)",
}


class Scale:
    def __init__(self, times: Times, unit: str | None, baseline: Any = None) -> None:
        if not times:
            raise ValueError("There are no timings to plot.")
        if unit is not None and unit not in _AXES:
            raise ValueError(f"unit must be one of {', '.join(map(repr, _AXES))}, not {unit!r}.")
        self.times, self.baseline = times, baseline
        self.unit = "×" if baseline is not None else unit or _natural_unit(times)
        self.is_rate = self.unit.endswith("/s")

    @property
    def axis(self) -> str:
        return _AXES.get(self.unit) or f"time, with “{label(self.baseline)}” as 1"

    def value(self, key: Any) -> float:
        timing = self.times[key]
        if self.baseline is not None:
            return timing.ms / self.times[self.baseline].ms
        if self.is_rate:
            return timing.gb_per_s if self.unit == "GB/s" else timing.tflops
        return timing.ms * (1000 if self.unit == "us" else 1)

    def spread(self, key: Any) -> tuple[float, float]:
        """The values at the two quartiles."""
        timing, value = self.times[key], self.value(key)
        if self.is_rate:
            return value * timing.ms / timing.high, value * timing.ms / timing.low
        return value * timing.low / timing.ms, value * timing.high / timing.ms

    def speed(self, key: Any) -> float:
        """Larger for faster, whatever the unit."""
        return self.value(key) if self.is_rate else 1 / self.value(key)

    def text(self, value: float) -> str:
        return f"{value:.2f}×" if self.unit == "×" else f"{significant(value)} {self.unit.replace('us', 'µs')}"

    def against(self, key: Any, other: Any) -> str:
        ratio = self.speed(key) / self.speed(other)
        share = f"{significant(ratio)} times" if ratio >= 1.095 else f"{ratio:.0%} of"
        return f"{share} the speed of “{label(other)}”"

    def predictions(self, predicted: Mapping[Any, float], anchor: Any) -> dict[Any, float]:
        """Predictions in the axis's unit. With an `anchor`, they were given as multiples of its measured value."""
        factor = 1.0 if anchor is None else self.value(anchor)
        return {key: float(value) * factor for key, value in predicted.items()}

    def method(self) -> str:
        counts = sorted({len(timing.samples) for timing in self.times.values()})
        if counts == [1]:
            return "One sample each."
        number = str(counts[0]) if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
        return f"Medians of {number} samples; whiskers span the middle half."


def _natural_unit(times: Times) -> str:
    if all(timing.flops for timing in times.values()):
        return "TFLOP/s"
    if all(timing.bytes_moved for timing in times.values()):
        return "GB/s"
    return "ms" if max(timing.ms for timing in times.values()) >= 0.1 else "us"


def as_keys(keys: Any) -> list[Any]:
    return [] if keys is None else keys if isinstance(keys, list) else [keys]


def tick(value: float, position: Any = None) -> str:
    return f"{value:,.0f}" if value == round(value) else f"{value:.4g}"
