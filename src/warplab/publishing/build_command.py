"""Run every chapter and build the book's site."""

import argparse
import importlib.util
import os
import shlex
import sys
from pathlib import Path

from warplab.publishing.sources import IN_CHECKOUT, BookError, project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to build; the site is written to DIR/html")
    parser.add_argument("--jobs", type=_positive, metavar="N", help="chapters to run at once (default: one a core)")
    parser.add_argument(
        "--no-live",
        dest="live",
        action="store_false",
        help="fetch nothing, and build a site to read, whose pages cannot run kernels",
    )


def run(args: argparse.Namespace) -> int:
    if not all(importlib.util.find_spec(module) for module in ("ipykernel", "jupyter_book", "nbclient")):
        # Asking pip for "warplab[book]" by name could fetch a stranger's package.
        pip = [sys.executable, "-m", "pip", "install", *project()["project"]["optional-dependencies"]["book"]]
        print(f"Building the site needs Warplab's `book` extra. To add it:\n  {shlex.join(pip)}", file=sys.stderr)
        return 2
    from warplab.publishing.site import build_site

    try:
        front_page = build_site(args.folder, args.jobs)
    except (BookError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    if not args.live:
        print(f"The book is built. Open {front_page.resolve().as_uri()}")
        return 0
    return _make_live(front_page.parent)


def _make_live(site: Path) -> int:
    from warplab.publishing.live.pieces import book_exercises
    from warplab.publishing.live.site import make_live

    print("Adding the editors, the compiler and Python.", flush=True)
    try:
        make_live(site, book_exercises())
    except (BookError, OSError) as error:
        print(f"{error}\n\nThe book in {site} can be read, but its pages cannot run kernels.", file=sys.stderr)
        print("That needs npm's and pip's registries once. To do without it, build with --no-live.", file=sys.stderr)
        return 1
    # The virtual environment need not be on the PATH.
    program = os.path.relpath(Path(sys.executable).with_name("warplab")) if IN_CHECKOUT else "warplab"
    print(f"The book is built. To read it and run its kernels: {shlex.join([program, 'serve', str(site)])}")
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)
