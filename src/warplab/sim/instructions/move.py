"""Moves, packing, address conversions, and instructions with nothing to do here."""

import numpy as np

from warplab.ptx.program import Group, Register
from warplab.sim.events import Array
from warplab.sim.instructions.decoder import Builder, Decoder, Executor
from warplab.sim.memory import LOCAL_WINDOW, SHARED_WINDOW
from warplab.sim.regions import LOCAL_SLOT, SHARED_SLOT, SLOT_BITS
from warplab.sim.registers import UNSIGNED, Registers

WINDOWS = {"shared": SHARED_WINDOW, "shared::cta": SHARED_WINDOW, "local": LOCAL_WINDOW}


def _move(decoder: Decoder) -> Executor:
    if isinstance(decoder.operands[0], Group):
        return _unpack(decoder)
    if isinstance(decoder.operands[1], Group):
        return _pack(decoder)
    result, source = decoder.register(0).number, decoder.source(1)

    def run(registers: Registers) -> None:
        registers[result] = source(registers)

    return run


def _pack(decoder: Decoder) -> Executor:
    members, whole = decoder.members(1), UNSIGNED[decoder.dtype.itemsize]
    part = UNSIGNED[whole.itemsize // len(members)]

    def pack(low: Array, *higher: Array) -> Array:
        packed = low.astype(whole)
        for i, value in enumerate(higher, 1):
            packed = packed | value.astype(whole) << 8 * part.itemsize * i
        return packed

    return decoder.assign(pack, [decoder.reader(member, part) for member in members])


def _unpack(decoder: Decoder) -> Executor:
    members, whole = decoder.members(0), UNSIGNED[decoder.dtype.itemsize]
    part = UNSIGNED[whole.itemsize // len(members)]
    source = decoder.reader(decoder.operands[1], whole)

    def run(registers: Registers) -> None:
        packed = source(registers)
        for i, member in enumerate(members):
            if isinstance(member, Register):
                registers[member.number] = (packed >> 8 * part.itemsize * i).astype(part)

    return run


def _convert_address(decoder: Decoder) -> Executor:
    """Global and constant addresses are generic already."""
    window = WINDOWS.get(decoder.choice(*WINDOWS), 0)
    if not window:
        return _move(decoder)
    shift = -window if decoder.has("to") else window
    return decoder.compute(lambda address: address + shift, "s64")


def _is_in_space(decoder: Decoder) -> Executor:
    space = decoder.modifiers[0].partition(":")[0]
    address, result = decoder.source(1, "s64"), decoder.register(0).number

    def test(registers: Registers) -> None:
        slots = address(registers) >> SLOT_BITS
        if space in ("shared", "local"):
            within = [SHARED_SLOT if space == "shared" else LOCAL_SLOT]
        else:
            wanted, near = "global" if space == "global" else "constant", registers.machine.address_space.near
            allocations = {slot: near(slot << SLOT_BITS) for slot in np.unique(slots).tolist()}
            within = [slot for slot, found in allocations.items() if found and found.space == wanted]
        registers[result] = np.isin(slots, within)

    return test


def do_nothing(decoder: Decoder) -> Executor:
    return lambda registers: None


BUILDERS: dict[str, Builder] = {
    "mov": _move,
    "cvta": _convert_address,
    "isspacep": _is_in_space,
    **dict.fromkeys(("nanosleep", "prefetch", "prefetchu", "pmevent", "brkpt"), do_nothing),
}
