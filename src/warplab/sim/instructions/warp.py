"""Instructions that threads carry out together: barriers, shuffles, votes and matches.

The threads may stand at different instructions. So each first offers its value to the others, and then takes its
result from what all have offered.
"""

import numpy as np

from warplab.hardware import WARP_SIZE
from warplab.ptx.declarations import PtxError
from warplab.ptx.program import Instruction, Register
from warplab.sim import poison
from warplab.sim.errors import unsupported
from warplab.sim.events import Array, Batch, Threads
from warplab.sim.instructions.decoder import Builder, Decoder, Executor, FunctionFacts
from warplab.sim.registers import CLEAN, POISON, Registers

_LANE_BITS = np.uint32(1) << np.arange(WARP_SIZE, dtype=np.uint32)


def lane_bits(batch: Batch, threads: Threads) -> Array:
    """For each warp of the batch, a bit for each of these threads in it."""
    warps = int(batch.warp[-1]) + 1
    if threads.size == warps * WARP_SIZE:
        return np.full(warps, 0xFFFFFFFF, np.uint32)
    return np.bincount(batch.warp[threads], _LANE_BITS[batch.lane[threads]], warps).astype(np.uint32)


class Participants:
    """The threads at one collective, and what each has offered."""

    def __init__(self, batch: Batch, lanes: Array) -> None:
        self.batch = batch
        self.lanes = lanes
        self.values = np.zeros(0)
        self.marks = CLEAN

    def add(self, threads: Threads, values: Array, marks: Array) -> None:
        size = self.batch.thread.size
        if not self.values.size:
            self.values = np.zeros(size, values.dtype)
        self.values[threads if threads.size < size else slice(None)] = values
        if marks is not CLEAN:
            self.marks = np.zeros(size, np.uint64) if self.marks is CLEAN else self.marks
            self.marks[threads] = marks

    def rows(self, values: Array, threads: Threads) -> Array:
        """For each of the threads, the values of the 32 lanes of its warp."""
        table = np.zeros((self.lanes.size, WARP_SIZE), values.dtype)
        table[self.batch.warp, self.batch.lane] = values
        return table[self.batch.warp[threads]]

    def marks_among(self, threads: Threads, met: Array) -> Array:
        if self.marks is CLEAN or not self.marks.any():
            return CLEAN
        return np.asarray((self.rows(poison.smeared(self.marks), threads) * _is_named(met)).max(axis=1))


def _is_named(masks: Array) -> Array:
    return np.asarray(masks[:, None] & _LANE_BITS != 0)


class Collective:
    """`__syncwarp`, which exchanges nothing. The others build on it."""

    whole_block = False

    def __init__(self, decoder: Decoder, offered: int | None = None, offered_type: str = "") -> None:
        self.decoder = decoder
        self.writes = decoder.instruction.writes
        self._offered = None if offered is None else (decoder.operands[offered], decoder.source(offered, offered_type))
        self._mask = None if self.whole_block else decoder.source(-1, "u32")

    def mask(self, registers: Registers) -> Array:
        assert self._mask
        return self._mask(registers)

    def bounds(self, registers: Registers) -> Array | None:
        return None

    def offer(self, registers: Registers, participants: Participants) -> None:
        if self._offered:
            operand, read = self._offered
            participants.add(
                registers.threads, read(registers), poison.marks_of(registers, self.decoder.instruction, operand)
            )

    def finish(self, registers: Registers, participants: Participants, met: Array) -> None:
        """`met` holds, for each running thread, the lanes that it named and that came."""

    def _deliver(self, registers: Registers, values: list[Array], marks: Array) -> None:
        for i, (result, value) in enumerate(zip(self.decoder.members(0), values, strict=False)):
            if isinstance(result, Register):
                registers[result.number] = value
                registers.mark(result.number, CLEAN if i else marks)


class _BlockBarrier(Collective):
    whole_block = True

    def __init__(self, decoder: Decoder) -> None:
        super().__init__(decoder, -1 if decoder.has("red") else None, "pred")

    def finish(self, registers: Registers, participants: Participants, met: Array) -> None:
        if not self.writes:
            return
        batch, blocks = participants.batch, participants.batch.block[registers.threads]
        count = participants.values.reshape(batch.blocks, -1).sum(axis=1, dtype=np.uint32)[blocks]
        present = np.bitwise_count(participants.lanes).reshape(batch.blocks, -1).sum(axis=1)[blocks]
        results = {"popc": count, "and": count == present, "or": count > 0}
        marks = (
            CLEAN if participants.marks is CLEAN else participants.marks.reshape(batch.blocks, -1).max(axis=1)[blocks]
        )
        self._deliver(registers, [results[self.decoder.choice(*results)]], marks)


class _Shuffle(Collective):
    def __init__(self, decoder: Decoder) -> None:
        super().__init__(decoder, 1, "u32")
        self._mode = decoder.choice("up", "down", "bfly", "idx")
        self._lane, self._bounds = decoder.source(2, "s32"), decoder.source(3, "s32")

    def bounds(self, registers: Registers) -> Array:
        return self._bounds(registers)

    def finish(self, registers: Registers, participants: Participants, met: Array) -> None:
        threads, instruction = registers.threads, self.decoder.instruction
        own = participants.batch.lane[threads]
        named, bounds = self._lane(registers) & 31, self._bounds(registers)
        segment = bounds >> 8 & 31
        limit = own & segment | bounds & 31 & ~segment
        if self._mode == "up":
            lane = own - named
        elif self._mode == "down":
            lane = own + named
        else:
            lane = own ^ named if self._mode == "bfly" else own & segment | named & ~segment
        in_range = lane >= limit if self._mode == "up" else lane <= limit
        lane = np.where(in_range, lane, own)

        absent = (met & _LANE_BITS[lane] == 0) & (lane != own)
        source = np.where(absent, threads, threads + (lane - own))
        values = participants.values[source]
        marks = CLEAN if participants.marks is CLEAN else participants.marks[source]
        if np.count_nonzero(absent):
            values[absent] = POISON & 0xFFFFFFFF
            if registers.machine.follows_poison:
                first = int(absent.argmax())
                ledger, thread = registers.machine.poison, int(threads[first])
                number = ledger.number(registers, instruction, "absent-lane", thread, None, int(lane[first]))
                marks = np.where(absent, number * poison.EVERY_BYTE, marks)
        self._deliver(registers, [values, in_range], marks)


class _Vote(Collective):
    def __init__(self, decoder: Decoder) -> None:
        super().__init__(decoder, 1, "pred")

    def finish(self, registers: Registers, participants: Participants, met: Array) -> None:
        batch, threads = participants.batch, registers.threads
        ballot = lane_bits(batch, np.flatnonzero(participants.values))[batch.warp[threads]] & met
        results = {"ballot": ballot, "all": ballot == met, "any": ballot != 0, "uni": (ballot == met) | (ballot == 0)}
        self._deliver(registers, [results[self.decoder.choice(*results)]], participants.marks_among(threads, met))


class _Match(Collective):
    def __init__(self, decoder: Decoder) -> None:
        super().__init__(decoder, 1)

    def finish(self, registers: Registers, participants: Participants, met: Array) -> None:
        threads = registers.threads
        is_same = participants.rows(participants.values, threads) == participants.values[threads, None]
        same = np.packbits(is_same, axis=1, bitorder="little").view(np.uint32)[:, 0] & met
        results = [same] if self.decoder.has("any") else [met * (same == met), same == met]
        self._deliver(registers, results, participants.marks_among(threads, met))


class _Reduce(Collective):
    def __init__(self, decoder: Decoder) -> None:
        super().__init__(decoder, 1)
        limits = np.iinfo(decoder.dtype)
        ways = {
            "add": (np.add, 0),
            "min": (np.minimum, limits.max),
            "max": (np.maximum, limits.min),
            "and": (np.bitwise_and, limits.max),
            "or": (np.bitwise_or, 0),
            "xor": (np.bitwise_xor, 0),
        }
        self._combine, self._identity = ways[decoder.choice(*ways)]

    def finish(self, registers: Registers, participants: Participants, met: Array) -> None:
        rows = participants.rows(participants.values, registers.threads)
        total = self._combine.reduce(rows, axis=1, dtype=rows.dtype, where=_is_named(met), initial=self._identity)
        self._deliver(registers, [total], participants.marks_among(registers.threads, met))


def collective(instruction: Instruction, facts: FunctionFacts) -> Collective:
    decoder = Decoder(instruction, facts)
    is_barrier = instruction.opcode in ("bar", "barrier") and not decoder.has("warp")
    if is_barrier and (decoder.has("arrive") or len(instruction.operands) != (3 if decoder.has("red") else 1)):
        raise unsupported("barriers for a part of a block (named barriers)", instruction.line)
    try:
        if is_barrier:
            return _BlockBarrier(decoder)
        if not decoder.has("sync"):
            raise PtxError("a form from before Volta")
        kinds = {"shfl": _Shuffle, "vote": _Vote, "match": _Match, "redux": _Reduce}
        return kinds.get(instruction.opcode, Collective)(decoder)
    except (PtxError, LookupError, ValueError):
        raise unsupported(f"this form of the PTX instruction {instruction.name}", instruction.line) from None


def _active_mask(decoder: Decoder) -> Executor:
    result = decoder.register(0).number

    def run(registers: Registers) -> None:
        batch, threads = registers.machine.batch, registers.threads
        registers[result] = lane_bits(batch, threads)[batch.warp[threads]]

    return run


BUILDERS: dict[str, Builder] = {"activemask": _active_mask}
