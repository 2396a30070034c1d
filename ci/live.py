"""Make a built site live, check the TypeScript, or run a Python script as the browser would."""

import argparse
import subprocess
import sys
from pathlib import Path

from warplab.publishing.live.toolchain import WEB, add_checkers, node, node_modules
from warplab.publishing.sources import ROOT, BookError


def add(args: argparse.Namespace) -> int:
    """Build the scripts and the engine into a built site, in place of any that it has."""
    from warplab.publishing.live.pieces import book_exercises
    from warplab.publishing.live.site import make_live

    if not (args.site / "index.html").exists():
        raise BookError(f"{args.site} is not a built site: it has no index.html.")
    make_live(args.site, book_exercises())
    return 0


def check(args: argparse.Namespace) -> int:
    """Run tsc and ESLint on web/."""
    add_checkers()
    tsc, eslint = node_modules() / "typescript/bin/tsc", node_modules() / "eslint/bin/eslint.js"
    commands = [node(tsc), node(tsc, "--project", "src/service-worker"), node(eslint, "src")]
    return max(subprocess.run(command, cwd=WEB, check=False).returncode for command in commands)


def python(args: argparse.Namespace) -> int:
    """Run a script under Node, on the page's Pyodide and WebAssembly clang. It sees the working folder."""
    from warplab.publishing.live.under_node import engine_under_node

    with engine_under_node() as command:
        return subprocess.run([*command, args.script, *args.arguments], check=False).returncode


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/live", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for function in (add, check, python):
        command = commands.add_parser(function.__name__, help=function.__doc__, description=function.__doc__)
        command.set_defaults(function=function)
    commands.choices["add"].add_argument("site", type=Path, nargs="?", default=ROOT / "_build" / "html")
    commands.choices["python"].add_argument("script")
    commands.choices["python"].add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    try:
        return args.function(args)
    except (BookError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    sys.exit(main())
