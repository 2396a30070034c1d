"""The whole programs of "From CuPy to CUDA C++", each of which checks its own results."""

import importlib.util
import re
from pathlib import Path

import pytest

from warplab.compiler.nvcc.toolkit import whats_missing
from warplab.programs.running import WholeProgram

NATIVE = Path(__file__).parents[2] / "book" / "native"
PROGRAMS = sorted(path.stem for path in NATIVE.glob("*.cu"))
# Managed memory can hang a shared GPU.
ONLY_SIMULATED = {"unified"}


needs_nvcc = pytest.mark.skipif(bool(whats_missing()), reason="whole programs cannot be built here")


def run(name, on_card):
    path = NATIVE / f"{name}.cu"
    with WholeProgram({str(path): path.read_text()}, ["--Werror", "all-warnings"], on_card) as program:
        return program.run()


@pytest.mark.gpu
@pytest.mark.parametrize("name", sorted(set(PROGRAMS) - ONLY_SIMULATED))
def test_program_finds_its_own_results_right_on_the_card(name):
    outcome = run(name, on_card=True)
    assert outcome.succeeded, outcome.stderr + outcome.to_text()
    assert "elements are right" in outcome.stdout


# The book's build runs them all, and fails on a finding.
@needs_nvcc
@pytest.mark.parametrize("name", ["launch_ex", "unified"])
def test_program_finds_its_own_results_right_on_the_simulator(name):
    outcome = run(name, on_card=False)
    assert (outcome.exit_code, outcome.findings) == (0, [])
    assert "elements are right" in outcome.stdout


def test_no_program_that_is_run_uses_managed_memory():
    assert {path.stem for path in NATIVE.iterdir() if "Managed" in path.read_text()} == ONLY_SIMULATED


def test_the_page_shows_every_file():
    page = (NATIVE.parent / "cuda_cpp.md").read_text()
    assert [path.name for path in NATIVE.iterdir() if f"{{literalinclude}} native/{path.name}" not in page] == []
    assert [name for name in PROGRAMS if f"{{program-output}} native/{name}.cu" not in page] == []


def test_the_notebook_writes_each_header_before_a_program_includes_it():
    spec = importlib.util.spec_from_file_location("warplab_programs", NATIVE.parent / "_ext" / "warplab_programs.py")
    extension = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(extension)
    cells = extension.as_notebook(NATIVE.parent / "cuda_cpp.md").cells
    written = set()
    for cell in cells:
        assert set(re.findall(r'#include "(.*)"', cell.source)) <= written
        assert "```{" not in cell.source and "{download}" not in cell.source
        written.update(re.findall(r"^%%writefile (.*)", cell.source))
    assert sum(cell.source.startswith("%%cuda\n") for cell in cells) == len(PROGRAMS) + 1
