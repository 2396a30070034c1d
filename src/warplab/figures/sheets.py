"""Grids of threads or elements: which cells to show, and how several grids share a picture."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from warplab.analysis.launch_analysis import Analysis
from warplab.figures.canvas import Box, Canvas, text_width
from warplab.figures.labels import block_name, coordinates, counted, dimensions

MOST_ACROSS = 64
MOST_LAYERS = 8
_RUN = 32  # a long flat array is cropped to whole runs of this many elements
_SIZES = (34, 28, 24, 20, 17, 14, 12, 10, 8.6, 7, 5.5, 4.2, 3)
_SKIP, _SEAM, _HEADING, _TICKS, _BETWEEN = 7, 4, 20, 13, 16
_TICK_CHARACTER = 5.8


@dataclass
class Sheet:
    """Cells under a heading, each known by a key. Without `places` the keys are indices, and wrap like text."""

    title: str
    remark: str
    keys: list[int]
    places: dict[int, tuple[int, int]] | None = None  # (row, column)
    seams: tuple[int, int] = (0, 0)  # a gap after every so many rows and columns
    row_label: Callable[[int, int], str] = lambda first, columns: f"{first:,}"
    boxes: dict[int, Box] = field(default_factory=dict)  # set by `arrange`


def array_sheets(
    title: str, shape: Sequence[int], touched: Collection[int], budget: int, urgent: Collection[int] = ()
) -> list[Sheet]:
    """A sheet for each layer: all of a small array, and of a large one the parts around `urgent` and `touched`."""
    length = math.prod(shape)
    wanted = [*sorted(urgent), *sorted(touched)]
    used = set(wanted)
    remark = " × ".join(f"{extent:,}" for extent in shape) if len(shape) > 1 else f"{length:,}"
    remark += " element" + "s" * (length != 1)

    def exists(index: int) -> bool:
        return 0 <= index < length or index in used

    if len(shape) < 2 or not length or min(shape[-2:]) == 1 == math.prod(shape[:-2]):
        runs = _first([index // _RUN for index in wanted], range(-(-length // _RUN)), max(budget // _RUN, 2))
        keys = [index for run in runs for index in range(run * _RUN, (run + 1) * _RUN) if exists(index)]
        return [Sheet(title, "part of " * (len(keys) < length) + remark, keys)]

    height, width = shape[-2:]
    layered, whole = len(shape) > 2, length <= budget
    layer_of = (lambda index: index // (height * width)) if layered else (lambda index: 0)
    row_of = (lambda index: index // width % height) if layered else (lambda index: index // width)
    layers = _first(map(layer_of, wanted), range(math.prod(shape[:-2])) if whole else (), MOST_LAYERS) or [0]
    room = max(budget // len(layers), 16)
    tallest = min(len({row_of(index) for index in used}), math.isqrt(room)) or 1
    columns = _first([i % width for i in wanted], range(width) if whole else (), min(MOST_ACROSS, room // tallest))
    columns = columns or list(range(min(width, 16)))
    rows = _first(map(row_of, wanted), range(height) if whole else (), min(MOST_ACROSS, room // len(columns))) or [0]
    sheets = []
    for layer in layers:
        places = {(layer * height + row) * width + column: (row, column) for row in rows for column in columns}
        places = {index: place for index, place in places.items() if exists(index)}
        part = "part of " * (len(places) < height * width)
        sheets.append(Sheet(title, part + (f"layer {layer}" if layered else remark), list(places), places))
    return [sheet for sheet in sheets if sheet.keys]


def thread_sheets(analysis: Analysis, blocks: Sequence[int]) -> list[Sheet]:
    """The threads of these blocks, where they lie in the grid. A thread's key is `block * block_size + thread`."""
    size, shape = analysis.block_size, analysis.block
    keys = [block * size + thread for block in sorted(blocks) for thread in range(size)]
    remark = f"{counted(shape, 'thread')} a block" if len(blocks) > 1 else block_name(analysis, blocks[0])
    if max(dimensions(shape), dimensions(analysis.grid) if len(blocks) > 1 else 1) > 1:
        layers: dict[int, dict[int, tuple[int, int]]] = {}
        for key in keys:
            axes = zip(coordinates(key // size, analysis.grid), shape, coordinates(key % size, shape), strict=True)
            x, y, z = (block * extent + thread for block, extent, thread in axes)
            layers.setdefault(z, {})[key] = (y, x)
        extents = [len({place[axis] for layer in layers.values() for place in layer.values()}) for axis in (0, 1)]
        if len(layers) <= MOST_LAYERS and max(extents) <= MOST_ACROSS:
            return [
                Sheet("threads", f"z = {z}" if len(layers) > 1 else remark, list(places), places, (shape[1], shape[0]))
                for z, places in sorted(layers.items())
            ]

    def row_label(first: int, columns: int) -> str:
        if size % columns and columns % size:  # blocks start in the middle of rows
            return f"{first:,}"
        block = -(-first // size)
        starts_here = block * size < first + columns and block in blocks
        return block_name(analysis, block) if starts_here and dimensions(analysis.grid) == 1 else ""

    if len(blocks) == 1:
        return [Sheet("threads", remark, keys, row_label=lambda first, columns: str(max(first - keys[0], 0)))]
    return [Sheet("threads", remark, keys, row_label=row_label)]


def arrange(canvas: Canvas, top: float, sheets: Sequence[Sheet], height: float = 460, largest: float = 34) -> float:
    """Sets the sheets side by side and in rows, with cells as large as about `height` allows. Gives the bottom."""
    height *= 1.5 if canvas.narrow else 1
    for size in (size for size in _SIZES if size <= largest):
        layouts = _flow(sheets, size, canvas.width)
        bottom = max((layout.y + layout.height for layout in layouts), default=0)
        legible = size > (9 if canvas.narrow else 10)
        if all(layout.fits for layout in layouts) and bottom <= height * (1 if legible else 2):
            break
    for layout in layouts:
        layout.draw(canvas, top)
    return top + bottom


class _Layout:
    """One sheet at one size of cell."""

    def __init__(self, sheet: Sheet, size: float, room: float, gutter: float) -> None:
        self.sheet, self.size, self.x, self.y = sheet, size, 0.0, 0.0
        if sheet.places is None:
            fitting = int((room - gutter) / size)
            across = min(MOST_ACROSS, 2 ** int(math.log2(max(fitting, 1))))
            if 0 <= sheet.keys[0] <= sheet.keys[-1] < fitting:
                across = max(fitting, 1)
            self.places = {key: divmod(key, across) for key in sheet.keys}
            self.rows = _axis({row for row, _ in self.places.values()}, size, 0)
            self.columns = {column: column * size for column in range(max(c for _, c in self.places.values()) + 1)}
            self.labels = {row: sheet.row_label(row * across, across) for row in self.rows}
            self.gutter, self.top = gutter, _HEADING
            cramped = across < 16 and len(self.rows) > 1
        else:
            self.places, cramped = sheet.places, False
            self.rows = _axis({row for row, _ in self.places.values()}, size, sheet.seams[0])
            self.columns = _axis({column for _, column in self.places.values()}, size, sheet.seams[1])
            self.labels = {row: str(row) for row in self.rows}
            self.gutter = max(map(len, self.labels.values())) * _TICK_CHARACTER + 5
            self.top = _HEADING + _TICKS
        cells = self.gutter + max(self.columns.values()) + size
        self.fits = cells <= room and not cramped
        self.width = min(room, max(cells, 7.2 * len(sheet.title) + text_width(sheet.remark) + 8))
        self.height = self.top + max(self.rows.values()) + size

    def draw(self, canvas: Canvas, offset: float) -> None:
        sheet, size = self.sheet, self.size
        left, top = self.x + self.gutter, offset + self.y + self.top
        canvas.heading(self.x, offset + self.y + 13, sheet.title, sheet.remark, self.width + 8)
        sheet.boxes = {
            key: Box(left + self.columns[column], top + self.rows[row], size, size)
            for key, (row, column) in self.places.items()
        }
        for row in _labelled({row: y for row, y in self.rows.items() if self.labels[row]}, size, 11):
            canvas.text(left - 4, top + self.rows[row] + size / 2 + 3.5, self.labels[row], "tick end")
        for y in _skips(self.rows):
            canvas.line(left + 1, top + y, left + max(self.columns.values()) + size, top + y, "skip")
        if sheet.places is not None:
            for column in _labelled(self.columns, size, len(str(max(self.columns))) * _TICK_CHARACTER + 4):
                canvas.text(left + self.columns[column] + size / 2, top - 4, str(column), "tick middle")
            for x in _skips(self.columns):
                canvas.line(left + x, top + 1, left + x, top + max(self.rows.values()) + size, "skip")


def _flow(sheets: Sequence[Sheet], size: float, room: float) -> list[_Layout]:
    sheets = [sheet for sheet in sheets if sheet.keys]
    flat = [sheet for sheet in sheets if sheet.places is None]
    # Flat sheets share a gutter, so that thread i stands over element i.
    labels = [sheet.row_label(key, 1) for sheet in flat for key in (sheet.keys[0], sheet.keys[-1])]
    labels += [sheet.row_label(sheet.keys[-1] - 1023, 1024) for sheet in flat if len(sheet.keys) > 1024]
    gutter = min(max(map(len, labels), default=0) * _TICK_CHARACTER + 10, 80)
    layouts = [_Layout(sheet, size, room, gutter) for sheet in sheets]
    x = y = bottom = 0.0
    for layout in layouts:
        if x and x + layout.width > room:
            x, y = 0, bottom + _BETWEEN - 4
        layout.x, layout.y = x, y
        x, bottom = x + layout.width + _BETWEEN + 6, max(bottom, y + layout.height)
    return layouts


def _first(wanted: Iterable[int], rest: Iterable[int], most: int) -> list[int]:
    """Up to `most` of `wanted`, in order, and all of `rest` as well if there is room for it."""
    chosen = list(dict.fromkeys(wanted))[:most]
    rest = rest if isinstance(rest, range) else list(rest)
    if len(rest) <= most:
        return sorted({*chosen, *rest})
    return sorted(chosen or rest[:most])


def _axis(values: Iterable[int], size: float, seam: int) -> dict[int, float]:
    """Where each row or column begins, with a gap for those left out and between blocks."""
    positions: dict[int, float] = {}
    position = 0.0
    for value in sorted(values):
        if positions and value - 1 not in positions:
            position += _SKIP
        elif positions and seam and value % seam == 0:
            position += _SEAM
        positions[value] = position
        position += size
    return positions


def _skips(axis: dict[int, float]) -> list[float]:
    return [position - _SKIP / 2 for value, position in axis.items() if position and value - 1 not in axis]


def _labelled(axis: dict[int, float], size: float, room: float) -> list[int]:
    """The values that get a label: round ones, and the first after a gap, as far as there is room."""
    every = 2 ** max(0, math.ceil(math.log2(room / size)))
    chosen: list[int] = []
    for value, position in axis.items():
        if (value % every == 0 or value - 1 not in axis) and (not chosen or position - axis[chosen[-1]] >= room):
            chosen.append(value)
    return chosen
