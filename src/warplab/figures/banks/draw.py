"""One request's lanes over the 32 banks of shared memory, pass by pass."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from warplab.analysis.counters.banks import BANKS, WORD, BankPasses, bank_passes
from warplab.analysis.launch_analysis import Analysis
from warplab.english import plural
from warplab.figures.canvas import Box, Canvas, Relation
from warplab.figures.choosing import BlockIndex
from warplab.figures.figure import Figure, View
from warplab.figures.labels import joined, ranges
from warplab.figures.requests import MOST_VIEWS, Request, draw_lanes, draw_source, find_requests, lane_legend
from warplab.hardware import WARP_SIZE

TITLE = "Banks"
_IN_BANK = Relation()


@dataclass(frozen=True, eq=False)
class _Served:
    request: Request
    passes: BankPasses

    @property
    def rows(self) -> list[tuple[int, int]]:
        """Each pass as (group of lanes, turn), in the order served."""
        return sorted(set(zip(self.passes.group.tolist(), self.passes.turn.tolist(), strict=True)))

    @property
    def words(self) -> dict[tuple[int, int], list[int]]:
        """The lanes that get the word at each (pass, address). A wide access's word spans several banks."""
        request, rows, unit = self.request, self.rows, max(self.request.record.width, WORD)
        columns = self.passes.group, self.passes.turn, request.addresses // unit * unit, request.lanes
        words: dict[tuple[int, int], list[int]] = {}
        for group, turn, address, lane in zip(*(column.tolist() for column in columns), strict=True):
            words.setdefault((rows.index((group, turn)), address), []).append(lane)
        return words


def draw_banks(
    analysis: Analysis,
    *,
    block: BlockIndex = None,
    warp: int | None = None,
    line: int | None = None,
    array: str | None = None,
) -> Figure:
    search = find_requests(analysis, "shared", block, warp, line, array)
    if not search.groups:
        return Figure(TITLE, analysis.kernel, reason=search.reason)
    worst = [_worst(group) for group in search.groups]
    costliest = sorted(worst, key=lambda served: -served.passes.conflicts)[:MOST_VIEWS]
    offered = [served for served in worst if served in costliest]
    views = [_view(analysis, served, len(worst) - len(offered)) for served in offered]
    hint = "Point at a lane, a bank or a word, or tap it."
    return Figure(TITLE, analysis.kernel, views, offered.index(costliest[0]), hint)


def _worst(group: list[Request]) -> _Served:
    # Requests that differ only by a shift are served alike.
    distinct = {(r.lanes.tobytes(), (r.addresses - r.addresses[0]).tobytes(), r.record.width): r for r in group[::-1]}
    served = [
        _Served(request, bank_passes(request.lanes, request.addresses, request.record.width, request.verb == "writes"))
        for request in group
        if request in distinct.values()
    ]
    return max(served, key=lambda each: (each.passes.conflicts, each.request.lanes.size))


def _view(analysis: Analysis, served: _Served, unshown: int) -> View:
    request, passes, record = served.request, served.passes, served.request.record
    groups, ways = np.unique(passes.group).size, int(passes.turn.max()) + 1
    count = "1 pass" if passes.passes == 1 else f"{passes.passes} passes"
    sharing = "are served together, by a broadcast" if record.kind == "load" else "write it in the same pass"
    caption = joined(
        f"{request.introduction(analysis)} in {count}"
        + (
            f", where {groups} would do: {plural(passes.conflicts, 'conflict')}." if ways > 1 else ", with no conflict."
        ),
        f"Up to {ways} different words are wanted from one bank." if ways > 1 else "",
        f"At {record.width} bytes a lane, the warp is served in {groups} groups." if groups > 1 else "",
        f"Lanes that want the same word {sharing}." if len(served.words) < request.lanes.size else "",
    )
    key = f"shared_{record.kind}_conflicts"
    total = analysis.counters.by_line.get(record.line, {}).get(key, 0)
    bound = analysis.counters.label(key)
    conflicts = joined(bound, plural(total, "conflict"))
    note = joined(
        f"In the whole launch, the {record.kind}s of line {record.line} have {conflicts}."
        if total and record.line
        else "",
        *(analysis.counters.notes if bound and total else ()),
        f"Left out: {plural(unshown, 'cheaper request')}; choose with `line=` or `array=`." if unshown else "",
    )
    return View(f"{request.label}, {count}", caption, partial(_draw, analysis, served), note)


def _draw(analysis: Analysis, served: _Served, canvas: Canvas) -> None:
    request, rows, words = served.request, served.rows, served.words
    left = 42 if canvas.narrow else 52
    size = (canvas.width - left) / BANKS
    y = draw_source(canvas, analysis, request) + 2
    tall = max(size, 14)
    if canvas.narrow:  # the cells have no room for numbers, which are the same for lanes and banks
        for number in range(0, BANKS, 4):
            canvas.text(left + (number + 0.5) * size, y + 6, str(number), "tick middle")
        y += 10
    canvas.text(left - 6, y + tall / 2 + 4, "lane", "label end")
    lanes = draw_lanes(canvas, analysis, request, Box(left, y, size, tall), WARP_SIZE)
    y += tall + 50
    heads = _draw_banks(canvas, served, Box(left, y, size, 17))
    top, height = y + 20, 20 if len(rows) <= 8 else 14 if len(rows) > 16 else 16
    for bank in range(0, BANKS, 2):
        canvas.band(Box(left + bank * size + 2, top, size - 4, height * len(rows)))
    for row, (_, turn) in enumerate(rows):
        canvas.text(left - 6, top + (row + 0.5) * height + 3.5, f"pass {row + 1}", "tick end")
        if row and not turn:
            canvas.line(0, top + row * height, canvas.width, top + row * height, "rule")
    plain = "read" if request.record.kind == "load" else "write bar"
    relation = Relation(request.verb, "wanted by", plain.split()[0])
    span = max(request.record.width // WORD, 1)
    for (row, address), users in words.items():
        bank, late = address // WORD % BANKS, rows[row][1] > 0
        box = Box(left + bank * size, top + row * height, size * span, height)
        canvas.cell(box, ("bad" if late else plain) + " dot" * (len(users) > 1))
        canvas.digits(box, users[0] if len(users) == 1 else f"×{len(users)}", longest=2)
        place = f"bank{'s' * (span > 1)} {ranges(range(bank, bank + span))}, pass {row + 1}"
        mark = canvas.mark(box, request.elements(address, span * WORD), place)
        for head in heads[bank : bank + span]:
            canvas.link(head, _IN_BANK, mark)
        for lane in users:
            canvas.link(lanes[lane], relation, mark)
            canvas.link(heads[bank], _IN_BANK, lanes[lane])
            canvas.wire(canvas.boxes[lanes[lane]], box._replace(y=y), "late" if late else relation.wire)
    legend = [(plain, "a word, with the lane that wants it" if not canvas.narrow else "a word")]
    legend += [("bad", "conflict: waits for a later pass")] * bool(served.passes.conflicts)
    several = "broadcast to several lanes" if request.record.kind == "load" else "written by several lanes"
    legend += [("faint dot", several)] * (len(words) < request.lanes.size)
    canvas.legend(top + height * len(rows) + 14, legend + lane_legend(analysis, request))


def _draw_banks(canvas: Canvas, served: _Served, first: Box) -> list[int]:
    span = max(served.request.record.width // WORD, 1)
    wanted = [(address // WORD + word) % BANKS for _, address in served.words for word in range(span)]
    canvas.text(first.x - 6, first.y + 12.5, "bank", "label end")
    marks = []
    for bank in range(BANKS):
        box = first._replace(x=first.x + bank * first.w)
        canvas.cell(box, "faint" if bank in wanted else "hollow")
        canvas.digits(box, bank, longest=2)
        marks.append(canvas.mark(box, f"bank {bank}", f"serves {plural(wanted.count(bank), 'word')}"))
    return marks
