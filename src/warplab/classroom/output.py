"""The output folder, whose earlier grades are replaced together or not at all."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from warplab.classroom.pages import GENERATOR
from warplab.inputs.errors import InputError

FEEDBACK = "feedback"
# grades.csv goes first and comes last, so it never stands beside another run's pages.
RESULTS = ("grades.csv", "canvas-import.csv", "moodle-import.csv", "report.html", FEEDBACK)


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
def replacing(folder: Path) -> Iterator[Path]:
    """Yields an empty place to write the results. They move into `folder` only if all goes well."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".grading-") as staging:
        new, old = Path(staging, "new"), Path(staging, "old")
        (new / FEEDBACK).mkdir(parents=True)
        old.mkdir()
        yield new
        _keep_foreign_files(folder / FEEDBACK, new / FEEDBACK)
        moves = [(folder / name, old / name) for name in RESULTS if (folder / name).exists()]
        moves += [(new / name, folder / name) for name in reversed(RESULTS) if (new / name).exists()]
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


def _keep_foreign_files(old: Path, new: Path) -> None:
    for path in old.iterdir() if old.exists() else ():
        if path.is_dir():
            shutil.copytree(path, new / path.name, symlinks=True)
            continue
        with path.open("rb") as file:
            is_ours = GENERATOR.encode() in file.read(200)
        if not is_ours:
            target = new / path.name
            shutil.copy2(path, target.with_name(f"earlier {path.name}") if target.exists() else target)
