"""The chapters' kernels, as audit.py saw them while the book ran."""

import ast
import re

import pytest

from warplab import KernelError

from ..compiler.builds import compile_cuda

KERNEL_NAME = re.compile(r"__global__\s+(?:void\s+)?(?:__launch_bounds__\([^)]*\)\s*)?(?:void\s+)?(\w+)\s*\(")


def python_cells(chapter):
    return [cell for cell in chapter.simulated.cells if cell.cell_type == "code" and not cell.source.startswith("%%")]


def programs_of(chapter):
    """Program -> whether a `broken` cell made it. A source that only a timed function uses never reaches the audit."""
    programs = {}
    for note in chapter.noted("source"):
        programs[note["program"]] = programs.get(note["program"], False) or "broken" in note["tags"]
    seen = {name for source, _, _ in programs for name in KERNEL_NAME.findall(source)}
    for cell in python_cells(chapter):
        for node in ast.walk(ast.parse(cell.source)):
            text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
            if set(KERNEL_NAME.findall(text)) - seen and "import cupy" not in text:
                programs[text, (), ()] = "broken" in cell.metadata.get("tags", [])
    return programs


@pytest.mark.parametrize("arch", ["sm_75", "sm_90"])
def test_every_kernel_compiles(chapter, arch):
    refused = []
    for (source, options, names), broken in programs_of(chapter).items():
        try:
            compile_cuda(source, options=options, name_expressions=names, arch=arch)
        except KernelError as error:
            refused += [] if broken else [str(error)]
    assert refused == []


def test_no_kernel_that_is_called_correct_has_an_error(chapter):
    launches = [note for note in chapter.noted("launch") if not (note["traced"] and "broken" in note["tags"])]
    assert launches
    assert {f"{note['kernel']}: {error}" for note in launches for error in note["errors"]} == set()


def test_the_mistake_is_really_found(chapter):
    """A `broken` cell has a finding, or shows one that an earlier cell found, or shows the card's own."""
    notes = chapter.noted("findings")
    for cell in chapter.simulated.cells:
        if "broken" in cell.metadata.get("tags", []):
            shown = "".join(out.get("text", "") + out.get("data", {}).get("text/plain", "") for out in cell.outputs)
            found = any(note["cell"] == cell.source or note["first"] in shown for note in notes)
            assert found or "cudaErrorIllegalAddress" in shown, cell.source


def test_every_kernel_is_checked_at_least_once(chapter):
    """A kernel that is only ever timed could be fast because it is wrong."""
    cells = [cell for cell in python_cells(chapter) if not {"broken", "card-only"} & set(cell.metadata.get("tags", []))]
    defined = {name for cell in cells for name in KERNEL_NAME.findall(cell.source)}
    launched = {note["kernel"].partition("<")[0] for note in chapter.noted("launch")}
    assert defined - launched == set()
