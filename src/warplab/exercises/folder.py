"""Reads an exercise's folder, and finds the catalog's folders by id."""

import functools
import re
from pathlib import Path

from warplab.english import suggestion
from warplab.exercises.exercise import KINDS, Exercise, Sample
from warplab.inputs.errors import InputError
from warplab.inputs.text_files import read_text
from warplab.inputs.toml_table import Table

FORMAT = 1
CATALOG = Path(__file__).parent / "catalog"
ID_PATTERN = re.compile(r"[a-z0-9]+(?:[-_.][a-z0-9]+)*")
_KEYS = "format title kind chapter classroom kernel statement hints explanation launches hidden timed wrong right"
_REGION = re.compile(
    r"^(?P<indent>[ \t]*)// *BEGIN SOLUTION:? *(?P<prompt>[^\n]*)\n(?P<code>.*?)^[ \t]*// *END SOLUTION[^\n]*\n?",
    re.DOTALL | re.MULTILINE,
)


def normal_id(name: str) -> str:
    """An id as it is compared: `Vector_Add` and a word processor's `vector–add` both mean `vector-add`."""
    return re.sub(r"[\s_\u2010-\u2015\u2212]+", "-", name.strip().strip("\"'`")).casefold()


@functools.cache
def catalog_ids() -> list[str]:
    return sorted(path.parent.name for path in CATALOG.glob("*/exercise.toml"))


def catalog() -> list[Exercise]:
    """Every exercise that comes with Warplab, by chapter."""
    exercises = [load_folder(CATALOG / name) for name in catalog_ids()]
    return sorted(exercises, key=lambda exercise: (exercise.chapter, exercise.classroom, exercise.id))


def find(name: str, relative_to: Path = Path()) -> Exercise:
    """The catalog's exercise with this id, or else the one in the folder of this name."""
    if normal_id(name) in catalog_ids():
        return load_folder(CATALOG / normal_id(name))
    folder = relative_to / Path(name.strip().replace("\\", "/")).expanduser()
    if name.strip() and folder.is_dir():
        return load_folder(folder)
    if re.search(r"[/\\]", name):
        raise InputError(f"there is no exercise folder {folder}.")
    advice = suggestion(name, catalog_ids()) or " `warplab exercises` lists them."
    raise InputError(f"there is no exercise {name!r}.{advice}")


def load_folder(folder: Path) -> Exercise:
    if not (folder / "exercise.toml").is_file():
        raise InputError(f"{folder} is not an exercise: it has no exercise.toml. `warplab new-exercise` starts one.")
    table = Table.read(folder / "exercise.toml")
    table.require_format(FORMAT)
    table.allow(*_KEYS.split())
    starter, solution = _starter_and_solution(folder)
    launches = [launch.values for launch in table.tables("launches")]
    if not launches:
        raise table.error("launches", "needs at least one launch, as in launches = [{ n = 100 }].")
    return Exercise(
        id=folder_id(folder),
        title=table.text("title"),
        kind=table.text("kind", "write", choices=KINDS),
        kernel=table.text("kernel"),
        statement=table.text("statement").strip(),
        starter=starter,
        reference=read_text(folder / "reference.py"),
        launches=launches,
        hidden=[launch.values for launch in table.tables("hidden")],
        timed=table.table("timed").values or None,
        solution=solution,
        hints=[hint.strip() for hint in table.texts("hints")],
        explanation=table.text("explanation", "").strip(),
        chapter=table.integer("chapter", 0),
        classroom=table.flag("classroom"),
        samples=[
            _sample(entry, folder, solution, wrong=key == "wrong")
            for key in ("wrong", "right")
            for entry in table.tables(key)
        ],
    )


def folder_id(folder: Path) -> str:
    name = normal_id(folder.resolve().name)
    if not ID_PATTERN.fullmatch(name):
        raise InputError(f"{folder}: the folder's name is the exercise's id, so use only a-z, digits and dashes.")
    return name


def _starter_and_solution(folder: Path) -> tuple[str, str]:
    marked = read_text(folder / "solution.cu")
    solution = _REGION.sub(r"\g<code>", marked)
    if re.search(r"// *(BEGIN|END) SOLUTION", solution):
        raise InputError(
            f"{folder / 'solution.cu'}: each // BEGIN SOLUTION needs its // END SOLUTION, on lines of their own."
        )
    if (folder / "starter.cu").exists():
        return read_text(folder / "starter.cu"), solution
    if solution == marked:
        raise InputError(
            f"{folder} has no starter. Add starter.cu, or put // BEGIN SOLUTION and // END SOLUTION "
            "around the lines of solution.cu that the student writes."
        )
    starter = _REGION.sub(lambda part: f"{part['indent']}// {part['prompt'] or 'Your code goes here.'}\n", marked)
    return starter, solution


def _sample(entry: Table, folder: Path, solution: str, wrong: bool) -> Sample:
    entry.allow("why", "edit", "source", "file", *["fails"] * wrong)
    if sum(key in entry.values for key in ("edit", "source", "file")) != 1:
        raise InputError(f"{entry.place}: give exactly one of `edit`, `source` and `file`.")
    if "source" in entry.values:
        source = entry.text("source")
    elif "file" in entry.values:
        source = read_text(folder / entry.text("file"))
    else:
        source = _edited(solution, entry)
    return Sample(entry.text("why"), source, entry.text("fails") if wrong else "")


def _edited(source: str, entry: Table) -> str:
    texts = entry.texts("edit")
    if not texts or len(texts) % 2:
        raise entry.error("edit", 'must hold pairs: ["old text", "new text"].')
    for old, new in zip(texts[::2], texts[1::2], strict=True):
        if not old or old not in source:
            raise entry.error("edit", f"looks for {old!r}, which is not in the solution.")
        source = source.replace(old, new)
    return source
