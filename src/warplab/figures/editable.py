"""On the site, a traced figure says which launch and options drew it, so that the page can draw it again."""

import hashlib
import json
import operator
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape, unescape
from typing import Any

from warplab.analysis.launch_analysis import Analysis
from warplab.figures import launch_file, margins, markup

_CARRIED = re.compile(r'<template data-launch-file="(\w+)">(.*?)</template>', re.DOTALL)


@dataclass(frozen=True)
class FigureCall:
    """What drew a figure. `figure` is a method of `Trace`, or "report" for a bare `run`."""

    analysis: Analysis
    figure: str
    options: Mapping[str, Any] = field(default_factory=dict)

    def around(self, html: str) -> str:
        """A notebook's output stays as it is: only the site's build sets WARPLAB_EDITABLE."""
        if os.environ.get("WARPLAB_EDITABLE") != "1":
            return html
        if obstacle := launch_file.obstacle(self.analysis.bound):
            return f'<div data-traced="{self.figure}" data-obstacle="{escape(obstacle)}">{html}</div>'
        text = json.dumps(launch_file.store(self.analysis) | margins.annotations(self.analysis), separators=(",", ":"))
        name = hashlib.sha256(text.encode()).hexdigest()[:16]
        chosen = {key: value for key, value in self.options.items() if value is not None}
        options = escape(json.dumps(chosen, default=operator.index))
        carried = markup.include(f'<template data-launch-file="{name}">{escape(text, quote=False)}</template>')
        return f'<div data-traced="{self.figure}" data-options="{options}" data-launch="{name}">{html}</div>{carried}'


def split_launch_files(html: str) -> tuple[str, dict[str, str]]:
    """The markup without the launches that it carries, and each launch's JSON by its name."""
    return _CARRIED.sub("", html), {name: unescape(text) for name, text in _CARRIED.findall(html)}
