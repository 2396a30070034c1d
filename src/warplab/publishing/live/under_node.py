"""The page's engine without a browser, to hold it against the native one."""

import contextlib
from collections.abc import Iterator

from warplab.publishing.live.bundler import bundler
from warplab.publishing.live.pieces import book_exercises, write_pieces
from warplab.publishing.live.toolchain import node


@contextlib.contextmanager
def engine_under_node() -> Iterator[list[str]]:
    """A command that takes a Python script and its arguments, and runs it in the working folder."""
    with bundler() as esbuild:
        engine = esbuild.folder / "engine"
        manifest = write_pieces(engine, book_exercises(), esbuild)
        yield node(esbuild.bundle_for_node("run-script.ts", MANIFEST=manifest), engine)
