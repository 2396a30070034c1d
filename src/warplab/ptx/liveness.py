"""Which registers are live where."""

from warplab.ptx.control_flow import BasicBlock


def live_on_entry(blocks: list[BasicBlock]) -> dict[BasicBlock, frozenset[int]]:
    """For each block, the registers that may be read before they are next written."""
    needs: dict[BasicBlock, set[int]] = {}
    writes: dict[BasicBlock, set[int]] = {}
    for block in blocks:
        needs[block], writes[block] = set(), set()
        for instruction in block:
            needs[block].update(number for number in instruction.reads if number not in writes[block])
            writes[block].update(instruction.writes)

    live = {block: frozenset(needs[block]) for block in blocks}
    changed = True
    while changed:
        changed = False
        for block in reversed(blocks):
            after = frozenset().union(*(live[successor] for successor in block.successors))
            before = (after - writes[block]) | needs[block]
            changed |= len(before) != len(live[block])
            live[block] = before
    return live
