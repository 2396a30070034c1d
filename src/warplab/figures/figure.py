"""A figure: one or more views, as interactive HTML or as a still picture."""

import base64
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from warplab.figures import markup
from warplab.figures.canvas import NARROW, WIDE, Canvas, xml_text
from warplab.figures.editable import FigureCall

_DRAWING_STYLES = markup.ASSETS / "drawing.css"
_MARGIN = 12
_PNG_ZOOM = 3


@dataclass(frozen=True)
class View:
    """One picture. `draw` is called for each width: a phone gets a layout of its own."""

    label: str  # in the menu of views
    caption: str  # what the picture shows, with its numbers; names stand between backticks
    draw: Callable[[Canvas], None]
    note: str = ""  # what it leaves out

    def canvas(self, width: int = WIDE) -> Canvas:
        canvas = Canvas(width)
        self.draw(canvas)
        return canvas


@dataclass(frozen=True, repr=False)
class Figure:
    """A picture of a trace. It shows itself in a notebook, and `save` writes it to a file."""

    title: str
    kernel: str
    views: Sequence[View] = ()
    opening: int = 0
    hint: str = ""  # how to use it
    reason: str = ""  # why there is nothing to draw
    origin: FigureCall | None = field(default=None, compare=False)

    @property
    def applies(self) -> bool:
        """False if the kernel does nothing that this figure shows. The description then says why."""
        return bool(self.views)

    @property
    def description(self) -> str:
        """The picture in words."""
        return self._describe(self.views[self.opening]) if self.applies else f"{self.title}: {self.reason}"

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the opening view, with its caption, to a file whose name ends in .svg or .png."""
        file = Path(path)
        if file.suffix.lower() == ".svg":
            file.write_text(self.to_svg(), encoding="utf-8")
        elif file.suffix.lower() == ".png":
            file.write_bytes(_png(self.to_svg()))
        else:
            raise ValueError(f"A figure is saved as .svg or .png, and {file.name!r} ends in neither.")

    def to_svg(self) -> str:
        """The opening view under its title and caption, in the light theme."""
        view = self.views[self.opening] if self.applies else View("", self.reason, lambda canvas: None)
        words = Canvas(WIDE)
        words.text(0, 15, f"{self.title} of {self.kernel}, simulated", "banner")
        top = _paragraph(words, 20, view.caption, "prose") + 12
        picture = view.canvas()
        height = _paragraph(words, top + picture.height, view.note, "label")
        body = f'{words.body()}<g transform="translate(0 {top})">{picture.body()}</g>'
        return _standalone(f"<title>{xml_text(self.description)}</title>{body}", height, _MARGIN)

    def to_html(self) -> str:
        """The interactive figure, complete in itself. Without scripts it shows the opening view as an image."""
        head = (
            f'<div class="wl-head"><strong class="wl-title">{escape(self.title)}</strong> '
            f'<span class="wl-subtitle">{escape(self.kernel)}, simulated</span></div>'
        )
        content = self._interactive() if self.applies else f"<div>{markup.prose(self.reason)}</div>"
        html = (
            markup.styles(*markup.FRAME_STYLES, _DRAWING_STYLES)
            + f'<div class="{markup.ROOT_CLASSES} wl-card wl-figure" {markup.ROOT_ATTRIBUTES} role="group" '
            + f'aria-label="{escape(self.title)} of {escape(self.kernel)}">{head}{content}</div>'
        )
        return self.origin.around(html) if self.origin else html

    def _repr_html_(self) -> str:
        return self.to_html()

    def __repr__(self) -> str:
        return self.description

    def _describe(self, view: View) -> str:
        return f"{self.title} of {self.kernel}. {view.caption} {view.note}".strip()

    def _interactive(self) -> str:
        canvases = [view.canvas() for view in self.views]
        view, canvas = self.views[self.opening], canvases[self.opening]
        still = "" if markup.is_nested() else _image(_standalone(canvas.body(), canvas.height, 2), self.description)
        data = {
            "opening": self.opening,
            "hint": self.hint,
            "views": [self._view_data(*pair) for pair in zip(self.views, canvases, strict=True)],
        }
        return "".join(
            [
                self._menu() if len(self.views) > 1 else "",
                f'<div class="wl-caption" data-part="caption">{markup.prose(view.caption)}</div>',
                _STEP_CONTROLS if any(len(canvas.steps) > 1 for canvas in canvases) else "",
                f'<div class="wl-stage" data-part="stage">{still}</div>',
                '<div class="wl-readout" data-part="readout" aria-live="polite" data-needs-script hidden></div>',
                f'<div class="wl-note" data-part="note">{markup.prose(view.note)}</div>',
                markup.script(markup.ASSETS / "figure.js", data),
            ]
        )

    def _view_data(self, view: View, wide: Canvas) -> dict[str, Any]:
        narrow = view.canvas(NARROW)
        meaning, narrow_meaning = wide.meaning(), narrow.meaning()
        return {
            "captionHtml": markup.prose(view.caption),
            "noteHtml": markup.prose(view.note),
            "description": _spoken(self._describe(view)),
            "wide": wide.layout() | {"meaning": meaning},
            "narrow": narrow.layout() | {"meaning": None if narrow_meaning == meaning else narrow_meaning},
        }

    def _menu(self) -> str:
        options = "".join(
            f"<option{' selected' * (index == self.opening)}>{escape(view.label)}</option>"
            for index, view in enumerate(self.views)
        )
        return (
            '<div class="wl-controls wl-views" data-needs-script hidden>'
            + _button("previous-view", "‹", "Previous view")
            + _button("next-view", "›", "Next view")
            + f'<select class="wl-control" data-part="view" aria-label="View">{options}</select></div>'
        )


def _button(part: str, text: str, label: str = "") -> str:
    name = f' aria-label="{label}"' if label else ""
    return f'<button type="button" class="wl-control" data-part="{part}"{name}>{text}</button>'


_STEP_CONTROLS = (
    '<div class="wl-controls" data-needs-script hidden>'
    + _button("play", "Play")
    + _button("back", "Back")
    + _button("forward", "Step")
    + '<input type="range" class="wl-slider" data-part="step" min="0" aria-label="Position in time"></div>'
)


def _paragraph(canvas: Canvas, y: float, text: str, style: str) -> float:
    for line in textwrap.wrap(text, 108):
        y += 18
        canvas.prose(0, y, line, style)
    return y


def _png(svg: str) -> bytes:
    import matplotlib
    import resvg_py

    # A bare container has no fonts, and the text would vanish.
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    fallback = [str(fonts / f"DejaVuSans{kind}.ttf") for kind in ("", "-Bold", "Mono")]
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=_PNG_ZOOM, font_files=fallback))


def _spoken(text: str) -> str:
    return text.replace("`", "")


def _image(svg: str, description: str) -> str:
    source = base64.b64encode(svg.encode(errors="replace")).decode()
    return f'<img src="data:image/svg+xml;base64,{source}" alt="{escape(_spoken(description))}" style="max-width:100%">'


def _standalone(body: str, height: float, margin: int) -> str:
    width, height = WIDE + 2 * margin, round(height) + 2 * margin
    paper = f'<rect class="wl-paper" x="{-margin}" y="{-margin}" width="{width}" height="{height}"/>'
    body = paper + body
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="wl-svg" width="{width}" height="{height}" '
        f'viewBox="{-margin} {-margin} {width} {height}"><style>{_plain_styles(body)}</style>{body}</svg>'
    )


def _plain_styles(body: str) -> str:
    """The rules that the body uses, with the light theme's colours written out: slide programs know no variables."""
    light_theme = markup.stylesheet(markup.ASSETS / "theme.css").partition("}")[0]
    colours = dict(re.findall(r"(--[\w-]+): (#\w+)", light_theme))
    used = {"wl-svg", *re.findall(r"wl-[\w-]+", body)}
    rules = re.finditer(r"\.([\w-]+)\{.*?\}", markup.stylesheet(_DRAWING_STYLES))
    text = "".join(rule[0] for rule in rules if rule[1] in used)
    return re.sub(r"var\((--[\w-]+)\)", lambda variable: colours[variable[1]], text)
