"""The output folder, whose earlier grades are replaced together or not at all, and whose edits are never lost."""

import contextlib
import hashlib
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from warplab.classroom.pages import GENERATOR, RESULTS_FORMAT
from warplab.inputs.errors import InputError

FEEDBACK = "feedback"
# A digest of each file as it was written. Format 1 had none, so any of its files may have been edited.
MANIFEST = ".warplab-results.json"
# grades.csv goes first and comes last, so it never stands beside another run's pages.
RESULTS = ("grades.csv", MANIFEST, "canvas-import.csv", "moodle-import.csv", "report.html", FEEDBACK)
STAGING_PREFIX = ".grading-"


@dataclass
class Replacement:
    folder: Path  # an empty place to write the results
    kept: list[Path]  # new folders, with what had been edited


def check_apart(folder: Path, *inputs: Path | None) -> None:
    """Refuse a folder in which the results would replace an input, or lie among the submissions."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the results.")
    places = [(folder / name).resolve() for name in RESULTS]
    for path in filter(None, inputs):
        if path.resolve() == folder.resolve() or any(map(path.resolve().is_relative_to, places)):
            raise InputError(f"writing the results in {folder} would change {path}. Name another folder.")
        # Results are not read as submissions, so a student whose folder took them would have no row.
        if folder.resolve().is_relative_to(path.resolve()) and _holds_other_files(folder):
            raise InputError(f"{folder} is among the submissions, and has files in it. Name another folder.")


def _holds_other_files(folder: Path) -> bool:
    return any(folder.glob("[!.]*")) and not (folder / "grades.csv").exists()


@contextlib.contextmanager
def replacing(folder: Path) -> Iterator[Replacement]:
    """The new results move into `folder` only if all goes well."""
    folder.mkdir(parents=True, exist_ok=True)
    _digests_in(folder)  # so that a newer format is refused before the grading
    kept = [rescued for stale in sorted(folder.glob(f"{STAGING_PREFIX}*")) if (rescued := _clear(stale))]
    with tempfile.TemporaryDirectory(dir=folder, prefix=STAGING_PREFIX) as name, _locked(Path(name)):
        new, old, edited = (Path(name, part) for part in ("new", "old", "edited"))
        (new / FEEDBACK).mkdir(parents=True)
        old.mkdir()
        yield Replacement(new, kept)
        digests = {path.as_posix(): _digest(new / path) for path in _files_of(new)}
        (new / MANIFEST).write_text(json.dumps({"format": RESULTS_FORMAT, "files": digests}, indent=1) + "\n")
        for path in _changed_files(folder):
            if path.as_posix() not in digests:
                _copy(folder, path, new if _is_instructors_own(folder, path) else edited)
            elif digests[path.as_posix()] != _digest(folder / path):
                _copy(folder, path, edited)
        keeping = [_unused_name(folder)] if edited.exists() else []
        moves = [(edited, target) for target in keeping]
        moves += [(folder / name, old / name) for name in RESULTS if (folder / name).exists()]
        moves += [(new / name, folder / name) for name in reversed(RESULTS) if (new / name).exists()]
        _move_all(moves)
        kept += keeping


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    done = []
    try:
        for source, target in moves:
            done.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(done):
            if not source.exists():
                target.rename(source)
        raise


@contextlib.contextmanager
def _locked(staging: Path) -> Iterator[None]:
    """The system lifts the lock when its process ends, however that happens."""
    with (staging / "lock").open("w") as file:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"another run is writing to {staging.parent}. Let it finish first.") from None
            except OSError:
                pass  # some network drives have no locks
        yield


def _clear(staging: Path) -> Path | None:
    """Remove what a killed run left. If it died among its moves, it holds the only copy of the earlier results."""
    if staging.is_symlink() or not staging.is_dir():
        return None
    with _locked(staging):
        old = staging / "old"
        rescued = old.rename(_unused_name(staging.parent)) if any(old.glob("*")) else None
    shutil.rmtree(staging)
    return rescued


def _unused_name(folder: Path) -> Path:
    return next(path for number in count(1) if not (path := folder / f"earlier-{number}").exists())


def _files_of(folder: Path) -> list[Path]:
    paths = [*(folder / name for name in RESULTS if name != MANIFEST), *sorted((folder / FEEDBACK).rglob("*"))]
    return [path.relative_to(folder) for path in paths if path.is_file() or path.is_symlink()]


def _changed_files(folder: Path) -> list[Path]:
    digests = _digests_in(folder)
    return [path for path in _files_of(folder) if digests.get(path.as_posix()) != _digest(folder / path)]


def _is_instructors_own(folder: Path, path: Path) -> bool:
    """A file that they put among the pages. It stays there, where a page of a student who has left does not."""
    if path.parts[0] != FEEDBACK:
        return False
    if path.suffix != ".html" or len(path.parts) > 2 or not (folder / path).is_file():
        return True
    return GENERATOR.encode() not in (folder / path).read_bytes()


def _digests_in(folder: Path) -> dict[str, str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > RESULTS_FORMAT:
            raise InputError(f"{folder} holds results of a newer Warplab. Upgrade, or name another folder.")
        return dict(manifest["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _copy(source: Path, path: Path, target: Path) -> None:
    (target / path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source / path, target / path, follow_symlinks=False)
