"""The name that a student wrote inside a file."""

import re
from collections.abc import Iterator

from warplab.classroom.answers import read_documents
from warplab.classroom.assignment import Assignment
from warplab.classroom.files import File
from warplab.classroom.formats import Cell

NAME_CELL = """\
# Write your full name between the quotes, as it is on the class list. Add your student id, if you have one.
student_name = ""  # @param {type: "string"}"""
MAX_CHARACTERS = 120

_VARIABLE = re.compile(r"^ *student_name *=(.*)", re.MULTILINE)
# As a line of Markdown or a comment. Only a file's first lines count, since `name:` is common in code.
_HEADING = re.compile(r"^[ \t#/*_>-]*(?:your |student |full )?name[*_ ]*:(.*)", re.MULTILINE | re.IGNORECASE)
_FIRST_CELLS, _FIRST_LINES = 3, 12


def signatures(files: list[File], assignment: Assignment) -> list[str]:
    documents, _, _ = read_documents(files)
    found = (_cleaned(text) for _, cells in documents for text in _written(cells, assignment))
    return list(dict.fromkeys(text for text in found if re.search(r"[^\W_]", text)))


def _written(cells: list[Cell], assignment: Assignment) -> Iterator[str]:
    for position, cell in enumerate(cells):
        if cell.signature:
            yield cell.signature
        if cell.named is None:
            yield from _VARIABLE.findall(cell.source)
        if position < _FIRST_CELLS:
            top = "\n".join(cell.source.split("\n", _FIRST_LINES)[:_FIRST_LINES]).partition("__global__")[0]
            yield from (line[1] for line in _HEADING.finditer(top) if line[0].strip() not in assignment.instructions)


def _cleaned(text: str) -> str:
    """A name counts even outside its quotes, where Python would refuse it."""
    text = re.sub(r"(?:^|\s)#(?!\d).*|\\.", "", text[: 4 * MAX_CHARACTERS])
    return " ".join(re.sub(r'["“”„*`]', " ", text).split()).strip("'‘’_/ ")[:MAX_CHARACTERS]
