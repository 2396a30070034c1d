"""An assignment as a folder for any static host, where students answer in the browser and export a file."""

import shutil
import tempfile
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt

from warplab.classroom.assignment import Assignment
from warplab.classroom.handout import marking_text, points_text
from warplab.exercises.exercise import KINDS
from warplab.inputs.errors import InputError
from warplab.page.markup import answers_html, exercise_html
from warplab.publishing.live.site import LIVE, make_live
from warplab.publishing.sources import BookError

_TEMPLATE = Path(__file__).with_name("page_handout.html")
_GENERATOR = '<meta name="generator" content="warplab assign">'


def write_page(assignment: Assignment, folder: Path) -> Path:
    """Write folder/NAME-page, and return it. Of an earlier one, only the files that were written here are replaced."""
    site = folder / f"{assignment.name}-page"
    if site.exists() and not _is_replaceable(site):
        raise InputError(f"{site} is not an assignment's page. Move it away, or name another folder.")
    with tempfile.TemporaryDirectory() as scratch:
        new = Path(scratch) / "page"
        new.mkdir()
        (new / "index.html").write_text(page_html(assignment), encoding="utf-8")
        (new / ".nojekyll").touch()  # GitHub Pages would otherwise drop _static/
        try:
            make_live(new, [task.exercise for task in assignment.tasks])
        except BookError as error:
            raise InputError(f"the page could not be built. {error}") from None
        shutil.rmtree(site / LIVE, ignore_errors=True)
        shutil.copytree(new, site, dirs_exist_ok=True)
    return site


def page_html(assignment: Assignment) -> str:
    template = jinja2.Template(_TEMPLATE.read_text(encoding="utf-8"), autoescape=True, trim_blocks=True)
    return template.render(
        assignment=assignment,
        generator=_GENERATOR,
        kinds=KINDS,
        markdown=MarkdownIt("commonmark", {"html": False}).enable("table").render,
        marking_text=marking_text,
        points_text=points_text,
        answers_html=answers_html,
        exercise_html=exercise_html,
    )


def _is_replaceable(site: Path) -> bool:
    page = site / "index.html"
    if page.is_file():
        return _GENERATOR.encode() in page.read_bytes()
    return site.is_dir() and not any(site.glob("[!.]*"))
