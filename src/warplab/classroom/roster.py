"""A class list: a plain one, Canvas's gradebook export, or Moodle's participants or grading worksheet."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from warplab.inputs.errors import InputError
from warplab.inputs.text_files import read_text

_NAMES = ("student", "studentname", "fullname", "name")
_FIRST_NAMES = ("firstname", "givenname", "first", "forename")
_LAST_NAMES = ("lastname", "surname", "familyname", "last")
_IDS = (
    *("identifier", "id", "studentid", "studentnumber", "idnumber", "userid", "sisuserid", "sisloginid", "sid"),
    *("login", "loginid", "username", "netid", "githubusername", "emailaddress", "email"),
)
_NOT_STUDENTS = ("", "pointspossible", "studenttest", "teststudent", "total")
_HEADER_ROWS = 10


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    columns: dict[str, str]  # by folded heading

    @property
    def ids(self) -> list[str]:
        return [self.columns[key] for key in _IDS if self.columns.get(key)]

    @property
    def canvas_id(self) -> str:
        return self.columns.get("id", "")

    @property
    def moodle_id(self) -> str:
        """The number in "Participant 1234", in whatever language."""
        return re.sub(r"\D", "", self.columns.get("identifier", ""))

    def spellings(self) -> list[str]:
        """Whatever a file of this person's may be called."""
        names = [self.name, *(self.columns.get(key, "") for key in _NAMES), _full_name(self.columns)]
        turned = []
        for name in names:
            words = [word for word in re.split(r"[\s,]+", name) if word]
            turned += [" ".join(words[cut:] + words[:cut]) for cut in range(1, len(words))]
        return [*names, *turned, *self.ids, *(value.partition("@")[0] for value in self.ids)]


class Roster:
    def __init__(self, people: list[Person], headings: list[str]) -> None:
        self.people = people
        self.headings = headings
        self._index: dict[tuple[str, str], dict[Person, None]] = defaultdict(dict)
        for person in people:
            keys = [("canvas", person.canvas_id), ("moodle", person.moodle_id)]
            for spelling in person.spellings():
                keys += [("exact", spelling.casefold()), ("loose", folded(spelling))]
            for key in keys:
                if key[1]:
                    self._index[key][person] = None

    def matches(self, name: str, platform: str = "", number: str = "") -> list[Person]:
        """Who a submission may be from: by the platform's own number where the roster has it, else by name."""
        if by_number := self._index.get((platform, number)):
            return list(by_number)
        found = self._index.get(("exact", name.casefold())) or self._index.get(("loose", folded(name))) or {}
        if platform == "moodle":
            return [person for person in found if not person.moodle_id]
        if platform == "canvas" and "section" in map(folded, self.headings):
            return [person for person in found if not person.canvas_id]
        return list(found)


def folded(text: str) -> str:
    """Letters and digits alone, with no case and no accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold()))


def load_roster(path: Path) -> Roster:
    text = read_text(path)
    if text.startswith("PK\x03\x04") or "\0" in text:
        raise InputError(f"{path} is not text. Save the roster as CSV.")
    headings, rows = _table(unicodedata.normalize("NFC", text), path)
    keys = [folded(heading) for heading in headings]
    people: dict[tuple[str, ...], Person] = {}
    for row in rows:
        columns = dict(reversed(list(zip(keys, row, strict=False))))
        known = [columns.get(key, "") for key in _NAMES] + [_full_name(columns)] + Person("", columns).ids
        name = " ".join(next(filter(None, known), "").split())
        if not row[0].startswith("#") and folded(name) not in _NOT_STUDENTS and row != headings:
            people.setdefault(tuple(known), Person(name, columns))
    if not people:
        raise InputError(f"{path} lists no students.")
    return Roster(list(people.values()), headings)


def _table(text: str, path: Path) -> tuple[list[str], list[list[str]]]:
    """The headings and the rows under them. The delimiter is the one that reveals the most known headings."""
    known = {*_NAMES, *_FIRST_NAMES, *_LAST_NAMES, *_IDS}
    best: tuple[int, int, list[list[str]]] = (0, 0, [])
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    for delimiter in ",;\t|":
        try:
            table = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            rows = [cells for row in table if any(cells := list(map(_plain, row)))]
        except csv.Error as error:
            raise InputError(f"{path} is not a CSV file: {error}.") from None
        for number, row in enumerate(rows[:_HEADER_ROWS]):
            if (count := sum(folded(cell) in known for cell in row) * 100) and count + len(row) > best[0]:
                best = (count + len(row), number, rows)
    if best[0]:
        _, number, rows = best
        if broken := next((cell for row in rows for cell in row[:3] if "\n" in cell and cell.count("\n") > 1), None):
            raise InputError(f"{path} has a quotation mark that is never closed, at {broken.split(chr(10))[0]!r}.")
        return rows[number], rows[number + 1 :]
    if any(re.search(r"[;\t|]|,\S|,.*,", line) for line in lines):
        raise InputError(
            f"{path} has no heading that names the students. Head a column `student`, `name`, `id` or `email`, "
            "or write one name a line."
        )
    return ["student"], [[_plain(line.strip('"'))] for line in lines]


def _plain(cell: str) -> str:
    """Without invisible characters, and without the guards by which spreadsheets keep a cell as text."""
    cell = re.sub(r"[^\S\n]+", " ", re.sub(r"[\u200b\u200e\u200f\ufeff]", "", cell)).strip()
    return re.sub(r'^="(.*)"$|^\'([=+\-@\d].*)', lambda match: match[1] or match[2] or "", cell)


def _full_name(columns: dict[str, str]) -> str:
    first, last = (next(filter(None, map(columns.get, keys)), "") for keys in (_FIRST_NAMES, _LAST_NAMES))
    return f"{first} {last}".strip()
