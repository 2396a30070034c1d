"""Readers keep their copies of the chapters. Those of the first release must run unchanged on today's library."""

import zipfile
from pathlib import Path

import nbformat
import pytest

from warplab.publishing.execute import execute_all
from warplab.publishing.sources import ROOT

RELEASED = zipfile.Path(Path(__file__).with_name("fixtures") / "chapters_of_6f6bbae.zip")
NAMES = sorted(path.name for path in RELEASED.iterdir())


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def test_all_twelve_are_kept():
    assert [name[:2] for name in NAMES] == [f"{number:02}" for number in range(1, 13)]


@pytest.mark.parametrize("name", NAMES)
def test_a_released_chapter_runs_unchanged(name, audited_book, tmp_path, monkeypatch):
    text = (RELEASED / name).read_text(encoding="utf-8")
    # While today's chapter has the same code, the book's own run of it is this run.
    executed = audited_book[ROOT / "notebooks" / name].simulated
    if code_of(executed) != code_of(nbformat.reads(text, as_version=4)):
        monkeypatch.setenv("WARPLAB_DEVICE", "cpu")
        monkeypatch.delenv("WARPLAB_RECORDINGS", raising=False)
        (tmp_path / name).write_text(text, encoding="utf-8")
        execute_all([tmp_path / name], tmp_path / "executed", on_gpu=False)
        executed = nbformat.read(tmp_path / "executed" / name, as_version=4)
    cells = [cell for cell in executed.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in cells)
    assert [output for cell in cells for output in cell.outputs if output.output_type == "error"] == []
