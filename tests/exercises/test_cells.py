import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from warplab.exercises import cells
from warplab.exercises.folder import find
from warplab.inputs.errors import InputError


def refreshed(*texts):
    notebook = new_notebook(cells=[new_markdown_cell(text) for text in texts])
    cells.refresh(notebook)
    return notebook


def test_markers_become_three_cells_and_the_prose_stays():
    notebook = refreshed("Before\n\n<!-- exercise: vector-add -->\n\nBetween\n\n<!-- exercise: transpose -->\n\nAfter")
    before, statement, starter, folds, between, *_, after = (cell.source for cell in notebook.cells)
    exercise = find("vector-add")
    assert (before, between, after, len(notebook.cells)) == ("Before", "Between", "After", 9)
    assert exercise.statement in statement
    assert starter == f"%%exercise vector-add\n{exercise.starter.rstrip()}"
    assert all(text in folds for text in (*exercise.hints, exercise.solution))


def test_an_edited_page_is_put_back():
    notebook = refreshed("<!-- exercise: vector-add -->", "After")
    clean = [cell.source for cell in notebook.cells]
    for cell in notebook.cells[:3]:
        cell.source = cell.source.replace("float", "double").replace("Write", "Do write")
    cells.refresh(notebook)
    assert [cell.source for cell in notebook.cells] == clean


def test_no_chapter_shows_a_classroom_exercise():
    with pytest.raises(InputError, match="kept for the classroom"):
        refreshed("<!-- exercise: sorted-groups -->")
