"""The two ways to run clang: as a process, from the package ziglang, or in a browser, through the host's function."""

import importlib.util
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from warplab.findings import Finding, KernelError

HostClang = Callable[[list[str], dict[str, str]], tuple[int, str, str]]
"""Arguments, from "clang" on, and texts by relative path, to the exit status, stdout and stderr."""

REQUIREMENT = "ziglang>=0.17,<0.18"
_SECONDS_ALLOWED = 120
_OVERLAY = "overlay.json"

_host: HostClang | None = None


@dataclass(frozen=True)
class ClangOutput:
    status: int
    stdout: str
    stderr: str


def use_host_clang(run: HostClang | None) -> None:
    """Compile through this function from now on.

    The clang behind it must see no files but those that it is given, and any `*.pch` that an earlier run wrote.
    """
    global _host
    _host = run
    clang_version.cache_clear()


def uses_host() -> bool:
    return _host is not None


def run_clang(arguments: list[str], files: dict[str, str], confined: bool = False) -> ClangOutput:
    """Run `clang -cc1` among these files. If it is `confined`, no other file exists for it."""
    if _host is not None:
        status, stdout, stderr = _host(["clang", "-cc1", *arguments], files)
        return ClangOutput(int(status), str(stdout), str(stderr))
    program = native_program()
    with tempfile.TemporaryDirectory(prefix="warplab-") as name:
        folder = Path(name).resolve()
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text.encode(errors="replace"))
        if confined:
            (folder / _OVERLAY).write_text(_overlay([folder / path for path in files]), encoding="utf-8")
            arguments = ["-ivfsoverlay", _OVERLAY, *arguments]
        try:
            done = subprocess.run(
                [program, "clang", "-cc1", *arguments],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS_ALLOWED,
            )
        except subprocess.TimeoutExpired:
            return ClangOutput(1, "", f"error: clang did not finish within {_SECONDS_ALLOWED} seconds")
    return ClangOutput(done.returncode, done.stdout, done.stderr)


@cache
def clang_version() -> str:
    """Such as 22.1. Raises a `KernelError` that says how to get clang, if there is none."""
    probe = {"version.c": "__clang_major__ __clang_minor__"}
    outcome = run_clang(["-triple", "nvptx64-nvidia-cuda", "-E", "-P", "-o", "-", "version.c"], probe)
    if outcome.status:
        raise _no_clang(f"did not start ({' '.join(outcome.stderr.split())[:120] or outcome.status})")
    return ".".join(outcome.stdout.split())


@cache
def native_program() -> str:
    package = importlib.util.find_spec("ziglang")
    program = shutil.which("zig", path=Path(package.origin).parent) if package and package.origin else None
    if program is None:
        raise _no_clang("was not found")
    return program


def _no_clang(problem: str) -> KernelError:
    message = f'kernels are compiled by clang here, which {problem}. Install it with: pip install "{REQUIREMENT}"'
    return KernelError([Finding("unsupported", "error", None, message, "no-compiler")])


def _overlay(paths: list[Path]) -> str:
    """A virtual file system of these files alone. Pragmas can name files too, so guarding `#include` is not enough."""
    roots = [{"type": "file", "name": str(path), "external-contents": str(path)} for path in paths]
    settings = {"version": 0, "redirecting-with": "redirect-only", "use-external-names": False}
    return json.dumps({**settings, "roots": roots}, ensure_ascii=False)
