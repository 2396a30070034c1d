"""How much a launch may ask of the simulator."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Real


@dataclass(frozen=True)
class Limits:
    """Work is counted, not timed, so a verdict is the same on every machine.

    One unit of work is a simple instruction for a few thousand threads. The costs below set the rest.
    """

    batch_work: int = 25_000_000
    launch_work: int = 500_000_000
    threads: int = 1 << 26
    call_depth: int = 200
    stack_bytes: int = 64 * 1024
    printed_characters: int = 100_000
    resident_blocks: int | None = None  # that may run at once, where that is fewer than a batch

    @property
    def times_usual(self) -> float:
        return self.launch_work / Limits.launch_work


_in_force = ContextVar("limits", default=Limits())  # noqa: B039 (frozen)


def limits_in_force() -> Limits:
    return _in_force.get()


@contextmanager
def work_limit(times: float) -> Iterator[None]:
    """Within this `with` block, a trace or a simulated launch may do `times` the usual work before it is stopped."""
    if not isinstance(times, Real) or isinstance(times, bool):
        raise TypeError(f"work_limit takes a number, such as 10 for ten times the usual work, not {times!r}.")
    if not times > 0:
        raise ValueError(f"work_limit takes a number above 0, such as 10 for ten times the usual work, not {times}.")
    times = min(times, 2.0**64)  # so that infinity may be asked for
    token = _in_force.set(Limits(round(Limits.batch_work * times), round(Limits.launch_work * times)))
    try:
        yield
    finally:
        _in_force.reset(token)


@dataclass(frozen=True)
class WorkCost:
    """Work in proportion to what NumPy and the observers spend: a fixed part, and a part for the threads."""

    fixed: int
    per_4096_threads: int

    def of(self, threads: int) -> int:
        return self.fixed + (self.per_4096_threads * threads >> 12)


SIMPLE = WorkCost(1, 1)
ROUNDED = WorkCost(6, 10)
MEMORY = WorkCost(40, 40)
STACK = WorkCost(3, 4)
CONTROL = WorkCost(6, 3)
COLLECTIVE = WorkCost(60, 100)
DETOUR = WorkCost(100, 400)
