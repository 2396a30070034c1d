"""Pictures of a trace. Each takes an `Analysis` and gives a `Figure`; `plots` draws measurements."""

from warplab.figures.banks.draw import draw_banks
from warplab.figures.coalescing.draw import draw_coalescing
from warplab.figures.data_flow.draw import draw_data_flow
from warplab.figures.divergence.draw import draw_divergence
from warplab.figures.figure import Figure
from warplab.figures.index_map.draw import draw_index_map
from warplab.figures.ownership.draw import draw_ownership
from warplab.figures.report import most_telling, report_html
from warplab.figures.warps.draw import draw_warps

__all__ = [
    "Figure",
    "draw_banks",
    "draw_coalescing",
    "draw_data_flow",
    "draw_divergence",
    "draw_index_map",
    "draw_ownership",
    "draw_warps",
    "most_telling",
    "report_html",
]
