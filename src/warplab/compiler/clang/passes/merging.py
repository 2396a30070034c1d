"""Neighbouring accesses become one of up to 16 bytes, where their alignment is known.

A `float4` reaches us as four floats. Its sectors, bank conflicts and need for alignment are those of one access.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from warplab.compiler.clang.ir.model import Block, Global, IrInstruction, Value, has_effect
from warplab.compiler.clang.ir.types import VOID, Type
from warplab.compiler.clang.passes.addresses import AddressBase, Addresses
from warplab.compiler.clang.passes.splitting import alignment_at

_WIDTHS = (16, 8, 4, 2)
_ACCESSES = ("load", "store", "load_vector", "store_vector")


@dataclass(frozen=True)
class _Member:
    access: IrInstruction
    position: int  # in its block; the largest number for one that only fills a gap
    start: int

    @property
    def type(self) -> Type:
        return self.access.type if self.access.opcode == "load" else self.access.operands[1].type

    @property
    def span(self) -> range:
        return range(self.start, self.start + self.type.size)


@dataclass
class _Chain:
    """Loads that can all move up to the first, or stores that can all move down to the last."""

    place: AddressBase
    members: dict[int, _Member] = field(default_factory=dict)  # by their starts
    touched: set[int] = field(default_factory=set)  # bytes that stores have written since it began


def merge_accesses(function: Global, only_pieces: bool) -> None:
    """With `only_pieces`, nothing is merged that was not one access in the source."""
    addresses = Addresses(function)
    replacements: dict[Value, Value] = {}
    for block in function.blocks:
        inserted: dict[int, list[IrInstruction]] = {}
        for chain in _pieces(block, addresses) if only_pieces else _chains(block, addresses):
            for members in _vectors(chain):
                anchor = (min if members[0].access.opcode == "load" else max)(members, key=lambda each: each.position)
                inserted[anchor.position] = operations = _merged(members, anchor)
                results = operations[1:] or operations * len(members)
                replacements.update(zip((member.access for member in members), results, strict=True))
        if inserted:
            block.operations = [new for i, old in enumerate(block.operations) for new in inserted.get(i, [old])]
    function.substitute(replacements)


def narrow_loads(function: Global) -> None:
    """A vector of which one member is used is not loaded whole."""
    users: dict[Value, list[IrInstruction]] = {
        each: [] for each in function.operations() if each.opcode == "load_vector"
    }
    for operation in function.operations() if users else ():
        if operation.opcode == "extractvalue" and operation.operands[0] in users:
            users[operation.operands[0]].append(operation)
    replacements: dict[Value, Value] = {}
    for vector, (member, *others) in users.items():
        if isinstance(vector, IrInstruction) and not others:
            step, vector.type = vector.type.member(member.indices[0])
            vector.opcode, vector.offset = "load", vector.offset + step
            replacements[member] = vector
    function.substitute(replacements)


def share_addresses(function: Global) -> None:
    """Unrolled code reaches its elements from one register, with constant offsets, as a card's does."""
    addresses = Addresses(function)
    for block in function.blocks:
        first: dict[AddressBase, tuple[Value, int]] = {}
        for access in block.operations:
            if access.opcode in _ACCESSES:
                place, start = addresses.of(access)
                pointer, its_start = first.setdefault(place, (access.operands[0], start - access.offset))
                access.operands[0], access.offset = pointer, start - its_start


def _pieces(block: Block, addresses: Addresses) -> list[_Chain]:
    chains: dict[IrInstruction, _Chain] = {}
    for position, access in enumerate(block.operations):
        if access.origin and access.opcode in _ACCESSES and "volatile" not in access.flags:
            place, start = addresses.of(access)
            chains.setdefault(access.origin, _Chain(place)).members[start] = _Member(access, position, start)
    return list(chains.values())


def _chains(block: Block, addresses: Addresses) -> Iterator[_Chain]:
    open_chains: dict[tuple[str, AddressBase], _Chain] = {}
    for position, access in enumerate(block.operations):
        if access.opcode not in _ACCESSES or "volatile" in access.flags:
            if access.opcode != "set" and has_effect(access):
                yield from open_chains.values()
                open_chains = {}
            continue
        place, start = addresses.of(access)
        member, is_store = _Member(access, position, start), access.opcode == "store"
        for (opcode, other), chain in list(open_chains.items()):
            if other != place:
                ends = (is_store or opcode == "store") and addresses.may_overlap(place, other)
            elif opcode == "load" and is_store:
                chain.touched.update(member.span)
                ends = False
            else:
                ends = not chain.touched.isdisjoint(member.span)
            if ends:
                yield open_chains.pop((opcode, other))
        chain = open_chains.setdefault((access.opcode, place), _Chain(place))
        chain.members.setdefault(start, member)
        chain.touched.update(member.span if is_store else ())
    yield from open_chains.values()


def _vectors(chain: _Chain) -> Iterator[list[_Member]]:
    """Runs of members that fill an aligned width exactly."""
    if len(chain.members) < 2:
        return
    _fill_gaps(chain)
    best = max(chain.members.values(), key=lambda member: member.access.align)
    align, aligned_at = max((best.access.align, best.start), (chain.place.align, 0))
    end = min(chain.members)
    for start in sorted(chain.members):
        for width in _WIDTHS if start >= end else ():
            members, reached = [], start
            while reached < start + width and reached in chain.members:
                members.append(chain.members[reached])
                reached = members[-1].span.stop
            is_read = min((member.position for member in members), default=sys.maxsize) < sys.maxsize
            if (
                reached == start + width
                and len(members) > 1
                and is_read
                and alignment_at(align, start - aligned_at) >= width
            ):
                yield members
                end = reached
                break


def _fill_gaps(chain: _Chain) -> None:
    """To read two members of an aligned struct, such as a[i].x and a[i].z, NVRTC reads all of it."""
    for first in list(chain.members.values()):
        pointer = first.access.operands[0]
        if first.access.opcode == "load" and isinstance(pointer, IrInstruction) and pointer.pointee.kind == "struct":
            struct = pointer.pointee
            inside = [start for start in chain.members if 0 < start - first.start < struct.size]
            if inside and struct.size <= first.access.align and not first.access.offset:
                for offset in range(0, struct.size, first.type.size):
                    unused = IrInstruction(first.type, "load", [pointer], line=first.access.line, offset=offset)
                    chain.members.setdefault(first.start + offset, _Member(unused, sys.maxsize, first.start + offset))


def _merged(members: list[_Member], anchor: _Member) -> list[IrInstruction]:
    """The vector access, and for a load what stands for each member."""
    old = anchor.access
    vector = IrInstruction(VOID, f"{old.opcode}_vector", old.operands[:1], line=old.line)
    vector.offset = old.offset + members[0].start - anchor.start
    if old.opcode == "store":
        vector.operands += [member.access.operands[1] for member in members]
        return [vector]
    vector.type = Type("struct", members=tuple(member.type for member in members))
    parts = [IrInstruction(member.type, "extractvalue", [vector], indices=(i,)) for i, member in enumerate(members)]
    return [vector, *parts]
