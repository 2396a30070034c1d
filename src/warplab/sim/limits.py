"""How much a launch may ask of the simulator."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """Work is counted, not timed, so a verdict is the same on every machine.

    One unit of work is a simple instruction for a few thousand threads. The costs below set the rest.
    """

    batch_work: int = 3_000_000
    launch_work: int = 60_000_000
    threads: int = 1 << 26
    call_depth: int = 200
    stack_bytes: int = 64 * 1024
    printed_characters: int = 100_000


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
