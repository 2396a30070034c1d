"""A quiz as pages to print, and the folder that holds them."""

import functools
import html
import re
from collections.abc import Sequence
from pathlib import Path

import jinja2

from warplab.classroom.quiz.question import QuestionKind
from warplab.classroom.quiz.sheets import QuizSheet
from warplab.inputs.errors import InputError

ALL_SHEETS, KEY, SHEETS = "sheets.html", "key.html", "sheets"


def quiz_pages(title: str, seed: str, kinds: Sequence[QuestionKind], sheets: Sequence[QuizSheet]) -> dict[str, str]:
    """By their paths. Only the key has the seed, from which anyone could make the key again."""
    render = _environment().get_template("sheets.html").render
    pages = {ALL_SHEETS: render(title=title, sheets=sheets)}
    for sheet in sheets:
        name = "-".join([f"{sheet.number:03}", *re.findall(r"\w+", sheet.sitter.name[:40])])
        pages[f"{SHEETS}/{name}.html"] = render(title=title, sheets=[sheet])
    pages[KEY] = _environment().get_template("key.html").render(title=title, seed=seed, kinds=kinds, sheets=sheets)
    return pages


def write_pages(pages: dict[str, str], folder: Path) -> None:
    """Never over another quiz, whose sheets may be in the students' hands."""
    contents = {folder / name: page.encode(errors="replace") for name, page in pages.items()}
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"{path} is from another quiz, or was edited. Name another folder, or remove that one.")
    (folder / SHEETS).mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        path.write_bytes(content)


def _with_code(text: str) -> str:
    return re.sub(r"`([^`]*)`", r"<code>\1</code>", html.escape(text))


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["with_code"] = _with_code
    return environment
