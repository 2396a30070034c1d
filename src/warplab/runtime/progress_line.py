"""A line that shows a long simulation's progress, in a terminal or a notebook, and goes when it ends."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from warplab.sim.progress import Progress, reported_to

_SECONDS_BETWEEN_LOG_LINES = 10


def showing_progress() -> AbstractContextManager[None]:
    if os.environ.get("WARPLAB_STATIC"):  # the book is being built
        return nullcontext()
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return reported_to(_NotebookLine() if hasattr(shell, "kernel") else _TerminalLine())


class _NotebookLine:
    def __init__(self) -> None:
        self._handle: Any = None

    def __call__(self, progress: Progress | None) -> None:
        shown = {"text/plain": str(progress or "")}
        if self._handle:
            self._handle.update(shown, raw=True)
        else:
            self._handle = sys.modules["IPython.display"].display(shown, raw=True, display_id=True)


class _TerminalLine:
    """On stderr, so that what a program prints stays clean."""

    def __init__(self) -> None:
        self._width = 0
        self._next_log_line = 0.0

    def __call__(self, progress: Progress | None) -> None:
        text = str(progress or "")
        if sys.stderr.isatty():
            print(f"\r{text:<{self._width}}", end="" if progress else "\r", file=sys.stderr, flush=True)
            self._width = len(text)
        elif progress and progress.seconds >= self._next_log_line:
            print(text, file=sys.stderr, flush=True)
            self._next_log_line = progress.seconds + _SECONDS_BETWEEN_LOG_LINES
