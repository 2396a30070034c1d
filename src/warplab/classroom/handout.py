"""The students' notebook: statements and starters, and nothing that they should not hold."""

import hashlib
import json
import textwrap
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from warplab.classroom.assignment import Assignment, Task, number
from warplab.classroom.signature import NAME_CELL
from warplab.exercises import bundle
from warplab.exercises.cells import hint_folds, starter_text, statement_text
from warplab.inputs.errors import InputError
from warplab.publishing.setup_cell import NOTEBOOK_METADATA, setup_cell

FORMAT = 2  # 1 had no cell for a name, and is graded as it is
HOW_TO = """\
Write your name in the cell below, then run the cells in order. Write each answer in the cell that starts with
`%%exercise`, leave that line as it is, and run the cell to have it checked. You need no GPU. If you keep several
attempts at one exercise, the last one in the notebook counts. Hand in this notebook: on Colab,
**File > Download > Download .ipynb**."""


def write_handout(assignment: Assignment, folder: Path, wheel_url: str | None) -> Path:
    path = folder / f"{assignment.name}.ipynb"
    if path.exists() and not _is_untouched(path):
        raise InputError(f"{path} has been edited, or is not a handout. Move it away, or name another folder.")
    cells = [
        setup_cell(wheel_url),
        new_markdown_cell(introduction(assignment, HOW_TO), id="introduction"),
        new_code_cell(NAME_CELL, id="student-name"),
        new_code_cell(_registration(assignment), id="exercises"),
    ]
    for position, task in enumerate(assignment.tasks, 1):
        cells += [
            new_markdown_cell(task_text(assignment, task), id=f"statement-{position}"),
            new_code_cell(starter_text(task.exercise), id=f"answer-{position}"),
        ]
    # Checking needs no GPU, so a class need not wait for Colab to find one for each.
    metadata = {key: NOTEBOOK_METADATA[key] for key in ("kernelspec", "language_info")}
    notebook = new_notebook(
        cells=cells, metadata={**metadata, "warplab": {"format": FORMAT, "handout": _digest(cells)}}
    )
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8")
    return path


def introduction(assignment: Assignment, how_to: str) -> str:
    parts = [f"# {assignment.title}", assignment.instructions, how_to, marking_text(assignment)]
    return "\n\n".join(filter(None, parts))


def marking_text(assignment: Assignment) -> str:
    return (
        f"There are {number(assignment.points)} points in all. An answer earns points only if it is correct, and does "
        "better than the starter. Grading may use other sizes and other data than your own checks do, so solve the "
        "general problem."
    )


def points_text(task: Task) -> str:
    shares = ", ".join(f"{name} {number(task.worth(name))}" for name in task.weights)
    return f"{number(task.points)} point{'s' * (task.points != 1)}: {shares}."


def task_text(assignment: Assignment, task: Task) -> str:
    heading = f"## {assignment.tasks.index(task) + 1}. {task.exercise.title}"
    hints = hint_folds(task.exercise) if assignment.hints else []
    return "\n\n".join([statement_text(task.exercise, heading), f"*{points_text(task)}*", *hints])


def _registration(assignment: Assignment) -> str:
    """The instructor's own exercises travel inside the notebook."""
    lines = ["import warplab.exercises  # adds %%exercise"]
    for task in assignment.tasks:
        if not task.in_catalog:
            packed = "\n".join(f'    "{part}"' for part in textwrap.wrap(bundle.pack(task.exercise), 400))
            lines.append(
                f"\n# The checks for {task.id}. Leave this as it is.\nwarplab.exercises.register(\n{packed}\n)"
            )
    return "\n".join(lines)


def _digest(cells: list[nbformat.NotebookNode]) -> str:
    return hashlib.sha256(json.dumps(["".join(cell["source"]) for cell in cells]).encode()).hexdigest()[:16]


def _is_untouched(path: Path) -> bool:
    try:
        notebook = json.loads(path.read_bytes())
        return bool(notebook["metadata"]["warplab"]["handout"] == _digest(notebook["cells"]))
    except (ValueError, LookupError, TypeError):
        return False
