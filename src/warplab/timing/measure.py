"""Timing on the card: warm up, then take the cases' samples in turn, so that a drifting clock rate hits all alike."""

import math
import time
from collections.abc import Callable, Mapping
from typing import Any, Literal

from warplab import device
from warplab.measurements import Amounts, Times, check_amounts

Contender = Callable[[], Any]

_BATCH_MS = 2.0  # long enough to dwarf the events' resolution of about half a microsecond
_LARGEST_BATCH = 200
_WARM_UP_SECONDS = 0.05
_SLOW_ROUND_MS = 400.0
_FEWEST_SAMPLES = 5


def compare(
    cases: Mapping[Any, Contender],
    *,
    bytes_moved: Amounts = None,
    flops: Amounts = None,
    clock: Literal["events", "wall"] = "events",
    samples: int = 15,
    batch: int | None = None,
) -> Times:
    """Time each function of `cases` on the GPU.

    A sample is the mean of `batch` calls in a row: by default, as many as fill about 2 ms. The "events" clock sees
    the work on the current stream. The "wall" clock waits for the whole device, so it suits transfers and several
    streams. Where one round of all the cases is slow, fewer than `samples` rounds are taken, but at least five.
    """
    if clock not in _CLOCKS:
        raise ValueError(f'clock must be "events" or "wall", not {clock!r}.')
    if not cases or samples < 1 or (batch is not None and batch < 1):
        raise ValueError("compare needs at least one case, one sample and one call a batch.")
    for key, case in cases.items():
        if not callable(case):
            raise TypeError(f"The case {key!r} must be a function that starts the work, such as `lambda: kernel(...)`.")
    check_amounts(cases, bytes_moved=bytes_moved, flops=flops)
    if not device.on_gpu:
        raise RuntimeError("Only a GPU gives times. Call compare inside a function that you pass to timing.run.")

    timed = _CLOCKS[clock]
    _warm_up(cases)
    first = {key: max(timed(case, 1), 1e-3) for key, case in cases.items()}
    calls = {key: batch or min(_LARGEST_BATCH, math.ceil(_BATCH_MS / ms)) for key, ms in first.items()}
    round_ms = sum(first[key] * calls[key] for key in cases)
    rounds = min(samples, max(_FEWEST_SAMPLES, int(samples * _SLOW_ROUND_MS / round_ms)))

    taken: dict[Any, list[float]] = {key: [] for key in cases}
    for _ in range(rounds):
        for key, case in cases.items():
            taken[key].append(timed(case, calls[key]))
    return Times(taken, bytes_moved, flops)


def _warm_up(cases: Mapping[Any, Contender]) -> None:
    """The first call compiles and allocates. Further ones wake an idle card's clocks."""
    for case in cases.values():
        case()
    device.cp.cuda.Device().synchronize()
    deadline = time.perf_counter() + _WARM_UP_SECONDS
    while time.perf_counter() < deadline:
        next(iter(cases.values()))()
        device.cp.cuda.Device().synchronize()


def _by_events(case: Contender, calls: int) -> float:
    cuda = device.cp.cuda
    start, end = cuda.Event(), cuda.Event()
    if calls > 1:
        case()  # keeps the card busy while Python queues the first timed call
    start.record()
    for _ in range(calls):
        case()
    end.record()
    end.synchronize()
    return float(cuda.get_elapsed_time(start, end)) / calls


def _by_wall(case: Contender, calls: int) -> float:
    card = device.cp.cuda.Device()
    card.synchronize()
    start = time.perf_counter()
    for _ in range(calls):
        case()
        card.synchronize()
    return (time.perf_counter() - start) * 1e3 / calls


_CLOCKS = {"events": _by_events, "wall": _by_wall}
