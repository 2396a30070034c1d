"""Basic blocks, in the order that makes threads reconverge.

The scheduler always runs the lowest waiting block. So a block must come after all that lead to it, and
after the whole of any loop that it follows. The order of the text promises neither.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from warplab.ptx.opcodes import BRANCHES, EXITS, TERMINATORS
from warplab.ptx.program import Instruction


@dataclass(eq=False)
class BasicBlock:
    position: int  # of its first instruction in the text
    instructions: list[Instruction]
    ending: Instruction | None = None  # what decides where its threads go next, or when
    successors: list["BasicBlock"] = field(default_factory=list)  # a branch's targets, then the way on
    order: int = 0
    loop: "Loop | None" = None  # set on a loop's latch
    heads_loop: bool = False

    def __iter__(self) -> Iterator[Instruction]:
        yield from self.instructions
        if self.ending:
            yield self.ending


@dataclass(eq=False)
class Loop:
    """Every jump back goes through one empty latch block, where lanes gather before the next turn."""

    header: BasicBlock
    blocks: list[BasicBlock]
    single_entry: bool


def ordered_blocks(instructions: list[Instruction]) -> list[BasicBlock]:
    entry = BasicBlock(-1, [], successors=[_split(instructions)])
    blocks = _order(_reachable(entry))
    for order, block in enumerate(blocks):
        block.order = order
    return blocks


def _split(instructions: list[Instruction]) -> BasicBlock:
    targets = {target for instruction in instructions for target in instruction.targets}
    after_endings = {i + 1 for i, instruction in enumerate(instructions) if instruction.opcode in TERMINATORS}
    starts = sorted({0, len(instructions)} | targets | after_endings)
    blocks = {start: BasicBlock(start, instructions[start:end]) for start, end in pairwise(starts)}

    def way_on(position: int) -> BasicBlock:
        """Pass over the lone jump that follows a conditional one."""
        first = instructions[position]
        lone_jump = first.opcode == "bra" and not first.guard and position not in targets
        return blocks[first.targets[0] if lone_jump else position]

    for start, block in blocks.items():
        end = start + len(block.instructions)
        if block.instructions[-1].opcode not in TERMINATORS:
            block.successors = [blocks[end]]
            continue
        ending = block.ending = block.instructions.pop()
        block.successors = [blocks[target] for target in ending.targets]
        if ending.guard:
            block.successors.append(way_on(end))
        elif ending.opcode not in BRANCHES | EXITS:
            block.successors.append(blocks[end])
    return blocks[0]


def _reachable(entry: BasicBlock) -> list[BasicBlock]:
    found, pending = {entry: None}, [entry]
    while pending:
        for successor in pending.pop().successors:
            if successor not in found:
                found[successor] = None
                pending.append(successor)
    return list(found)


def _order(blocks: list[BasicBlock]) -> list[BasicBlock]:
    """Sort the blocks topologically, each loop as one piece, keeping to the text's order where there is a choice."""
    components = _strong_components(blocks)
    component_of = {block: i for i, component in enumerate(components) for block in component}
    waits_for = [0] * len(components)
    entries: list[set[BasicBlock]] = [set() for _ in components]
    leads_to: list[list[int]] = [[] for _ in components]
    for block, source in component_of.items():
        for successor in block.successors:
            target = component_of.get(successor, source)
            if target != source:
                waits_for[target] += 1
                entries[target].add(successor)
                leads_to[source].append(target)

    def rank(i: int) -> tuple[int, int]:
        return min(block.position for block in components[i]), i

    ready = sorted(rank(i) for i, count in enumerate(waits_for) if count == 0)
    ordered: list[BasicBlock] = []
    while ready:
        _, i = heapq.heappop(ready)
        component = components[i]
        is_loop = len(component) > 1 or component[0] in component[0].successors
        ordered += _order_loop(component, entries[i]) if is_loop else component
        for target in leads_to[i]:
            waits_for[target] -= 1
            if waits_for[target] == 0:
                heapq.heappush(ready, rank(target))
    return ordered


def _order_loop(blocks: list[BasicBlock], entries: set[BasicBlock]) -> list[BasicBlock]:
    header = min(entries or blocks, key=lambda block: block.position)
    header.heads_loop = True
    latch = BasicBlock(header.position, [], successors=[header])
    for block in blocks:
        block.successors = [latch if successor is header else successor for successor in block.successors]
    inside = _order(blocks)
    latch.loop = Loop(header, inside, single_entry=len(entries) == 1)
    return [*inside, latch]


def _strong_components(blocks: list[BasicBlock]) -> list[list[BasicBlock]]:
    """Kosaraju's algorithm, without recursion, on the edges that stay among these blocks."""
    predecessors: dict[BasicBlock, list[BasicBlock]] = {block: [] for block in blocks}
    finished: list[BasicBlock] = []
    seen: set[BasicBlock] = set()
    for root in blocks:
        path = [] if root in seen else [(root, iter(root.successors))]
        seen.add(root)
        while path:
            block, successors = path[-1]
            successor = next(successors, None)
            if successor is None:
                finished.append(path.pop()[0])
            elif successor in predecessors:
                predecessors[successor].append(block)
                if successor not in seen:
                    seen.add(successor)
                    path.append((successor, iter(successor.successors)))

    components = []
    for root in reversed(finished):
        if root in seen:
            seen.remove(root)
            component = [root]
            for block in component:
                for predecessor in predecessors[block]:
                    if predecessor in seen:
                        seen.remove(predecessor)
                        component.append(predecessor)
            components.append(component)
    return components
