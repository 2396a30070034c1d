"""Follows undefined values from where they are read to where they matter.

Beside each register and each byte of memory that may be undefined stands a mark a byte: 0 for a defined value, else the
number of the read that it came from. Moving such a value is harmless, so only its use is reported.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np

from warplab.ptx.program import Instruction, Operand, Register
from warplab.sim.events import Access, Array, PoisonSource, PoisonUse, Threads
from warplab.sim.regions import Region
from warplab.sim.registers import CLEAN
from warplab.sim.unwritten import UNWRITTEN

if TYPE_CHECKING:
    from warplab.sim.registers import Registers

Cause = Literal["shared", "local", "variable", "absent-lane", "global", "tainted"]
Use = Literal["store", "address", "branch"]

_UNASSIGNED = 0xFE  # a variable that was given no value, until something other than a move reads it
_LAST_NUMBER = 0xFD
EVERY_BYTE = np.uint64(0x0101010101010101)
UNASSIGNED_MARKS = np.array([_UNASSIGNED], np.uint64) * EVERY_BYTE


class PoisonLedger:
    """Numbers the reads that gave undefined values."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Cause, int | None, str | int], int] = {}
        self.sources: dict[int, PoisonSource] = {}

    def number(
        self, registers: Registers, read: Instruction, cause: Cause, thread: int, region: Region | None, position: int
    ) -> int:
        site, batch = registers.frame.site(read), registers.machine.batch
        key = cause, site.line, (region.name or region.base) if region else ""
        if key not in self._numbers:
            self._numbers[key] = number = min(len(self._numbers) + 1, _LAST_NUMBER)
            block = batch.first_block + int(batch.block[thread])
            self.sources[number] = PoisonSource(cause, site, block, int(batch.thread[thread]), region, position)
        return self._numbers[key]


def marks_from_memory(
    registers: Registers, read: Instruction, marks: Array, region: Region, threads: Threads, offsets: Array
) -> Array:
    """The marks of loaded cells, with never-written bytes put down to this read."""
    if not np.count_nonzero(marks):
        return CLEAN
    marks = marks.astype(np.uint64)
    unwritten = marks.view(np.uint8) == UNWRITTEN
    if unwritten.any():
        first = int(unwritten.argmax()) // 8
        cause: Cause = "global" if region.space == "constant" else region.space
        position = int(offsets[first if offsets.size > 1 else 0])
        ledger = registers.machine.poison
        marks.view(np.uint8)[unwritten] = ledger.number(registers, read, cause, int(threads[first]), region, position)
    return marks


def with_taint(registers: Registers, access: Access, marks: Array) -> Array:
    """Add marks for the values that an observer asked to follow."""
    assert access.taint is not None
    if not access.taint.any():
        return marks
    first = int(access.taint.argmax())
    thread, position = int(access.threads[first]), int(access.offsets[first])
    number = registers.machine.poison.number(
        registers, access.site.instruction, "tainted", thread, access.region, position
    )
    return np.where(access.taint, number * EVERY_BYTE, marks)


def marks_read(registers: Registers, read: Instruction, number: int) -> Array:
    """A register's marks, with a variable that has no value put down to this read."""
    marks = registers.marks(number)
    if marks is CLEAN:
        return marks
    unassigned = marks.view(np.uint8) == _UNASSIGNED
    if unassigned.any():
        thread = int(registers.threads[int(unassigned.argmax()) // 8])
        marks = marks.copy()
        marks.view(np.uint8)[unassigned] = registers.machine.poison.number(registers, read, "variable", thread, None, 0)
    return marks


def marks_of(registers: Registers, read: Instruction, operand: Operand) -> Array:
    return marks_read(registers, read, operand.number) if isinstance(operand, Register) else CLEAN


def smeared(marks: Array) -> Array:
    """Arithmetic spreads any undefined byte over the whole result."""
    if marks is CLEAN or not np.count_nonzero(marks):
        return CLEAN
    highest: Array = marks.view(np.uint8).reshape(-1, 8).max(axis=1)
    return highest * EVERY_BYTE


def wholly_undefined(marks: Array, size: int) -> Array:
    """Keep the marks of values with no defined byte. The others are members copied along with their padding."""
    return marks * marks.view(np.uint8).reshape(-1, 8)[:, :size].all(axis=1)


def report(registers: Registers, instruction: Instruction, marks: Array, use: Use, threads: Threads) -> None:
    marks = smeared(marks)
    if marks is CLEAN:
        return
    machine, numbers = registers.machine, np.broadcast_to(marks & 0xFF, threads.shape)
    for number in np.unique(numbers[numbers != 0]).tolist():
        source = machine.poison.sources[number]
        machine.emit("on_poison", PoisonUse(source, registers.frame.site(instruction), use, threads[numbers == number]))


def report_register(registers: Registers, instruction: Instruction, number: int, use: Use) -> None:
    if number in registers.marked:
        report(registers, instruction, marks_read(registers, instruction, number), use, registers.threads)
