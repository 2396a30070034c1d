"""What the page's worker calls, under Pyodide. It is the only part of `publishing` that a browser gets."""

import json
from collections.abc import Callable
from pathlib import Path

# The site's exercises, packed. They stand in for the catalog, whose folders hold solutions and hidden launches.
EXERCISES = Path(__file__).with_name("exercises.json")


def import_handler() -> Callable[[str], str]:
    from warplab.exercises.bundle import register
    from warplab.page.api import handle

    for packed in json.loads(EXERCISES.read_text(encoding="utf-8")):
        register(packed)
    return handle


def connect_clang(run_in_javascript: Callable[[str], str]) -> None:
    from warplab.compiler.clang.runners import clang_version, use_host_clang

    def run(arguments: list[str], files: dict[str, str]) -> tuple[int, str, str]:
        status, stdout, stderr = json.loads(run_in_javascript(json.dumps([arguments, files])))
        return status, stdout, stderr

    use_host_clang(run)
    clang_version()  # so that a clang which cannot run here fails the start, not an answer
