"""A class list: a plain one, Canvas's gradebook or groups, or Moodle's participants or grading worksheet."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from warplab.classroom.labels import folded
from warplab.inputs.errors import InputError
from warplab.inputs.text_files import encoding_of, read_text

_NAMES = ("student", "studentname", "fullname", "name")
_FIRST_NAMES = ("firstname", "givenname", "first", "forename")
_LAST_NAMES = ("lastname", "surname", "familyname", "last")
_IDS = (
    *("identifier", "id", "studentid", "studentnumber", "idnumber", "userid", "sisuserid", "sisloginid", "sid"),
    *("login", "loginid", "username", "netid", "githubusername", "emailaddress", "email", "canvasuserid"),
)
_OTHER_IDS = re.compile(
    r"matri[ck]\w*|uid|\w*emai?l|mail|github"
    r"|(?:student|reg|registration|candidate|roll|enroll?ment|university|campus)(?:no|nr|num|number|nummer|id|code)"
)
_GROUPS = re.compile(r"(?:project|lab|submission)?(?:group|team)(?:s|name|no|number)?")
_GROUP_IDS = ("groupid", "teamid")
_NO_GROUP = re.compile(r"|none|na|no(?:group|team)s?|defaultgroup|notamemberofanygroup.*|memberofmorethanonegroup.*")
_NOT_STUDENTS = ("", "pointspossible", "studenttest", "teststudent", "total")
_LOST_LETTERS = re.compile("[?\ufffd]")
_HEADER_ROWS = 10


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    columns: dict[str, str]  # by folded heading

    @cached_property
    def ids(self) -> list[str]:
        keys = [*_IDS, *filter(_OTHER_IDS.fullmatch, self.columns)]
        return list(dict.fromkeys(self.columns[key] for key in keys if self.columns.get(key)))

    @property
    def groups(self) -> list[str]:
        names = []
        for key in [*filter(_GROUPS.fullmatch, self.columns)] or _GROUP_IDS:
            value = self.columns.get(key, "")
            names += value.split(",") if key.endswith("s") else [value]
        return [name.strip() for name in names if not _NO_GROUP.fullmatch(folded(name))]

    def number_on(self, platform: str) -> str:
        if platform == "moodle":
            return re.sub(r"\D", "", self.columns.get("identifier", ""))  # "Participant 1234", in whatever language
        return self.columns.get("canvasuserid") or self.columns.get("id", "")

    def spellings(self) -> list[str]:
        """Whatever a file of this person's may be called."""
        names = [self.name, *(self.columns.get(key, "") for key in _NAMES), _full_name(self.columns)]
        turned = []
        for name in names:
            words = [word for word in re.split(r"[\s,]+", name) if word]
            turned += [" ".join(words[cut:] + words[:cut]) for cut in range(1, len(words))]
        spellings = [*names, *turned, *self.ids, *(value.partition("@")[0] for value in self.ids)]
        return list(dict.fromkeys(filter(folded, spellings)))


@dataclass(frozen=True, eq=False)
class StudentGroup:
    name: str
    members: list[Person]

    def spellings(self) -> list[str]:
        return [self.name, f"group {self.name}", f"team {self.name}"]


class Roster:
    def __init__(
        self,
        people: list[Person],
        headings: list[str],
        points_possible: dict[str, str] | None = None,
        has_legacy_encoding: bool = False,
    ) -> None:
        self.people = people
        self.headings = headings
        self.points_possible = points_possible or {}  # Canvas's row of that name, by heading
        self.has_legacy_encoding = has_legacy_encoding  # if so, its letters beyond ASCII are a guess, or lost
        self.groups: dict[str, StudentGroup] = {}  # by name, in lower case
        self._namesakes: dict[str, list[Person]] = defaultdict(list)
        self._by_number: dict[tuple[str, str], list[Person]] = defaultdict(list)
        self._by_spelling: dict[str, list[tuple[Person | StudentGroup, str]]] = defaultdict(list)
        for person in people:
            self._namesakes[person.name.casefold()].append(person)
            for name in person.groups:
                self.groups.setdefault(name.casefold(), StudentGroup(name, [])).members.append(person)
            for platform in ("canvas", "moodle"):
                self._by_number[platform, person.number_on(platform)].append(person)
        owners: list[Person | StudentGroup] = [*people, *self.groups.values()]
        for owner in owners:
            for spelling in owner.spellings():
                self._by_spelling[folded(spelling)].append((owner, spelling))

    @property
    def platform(self) -> str:
        """The platform that wrote it, if it holds that platform's own numbers."""
        keys = set(map(folded, self.headings))
        if "canvasuserid" in keys or {"id", "section"} <= keys:
            return "canvas"
        return "moodle" if "identifier" in keys else ""

    def display_name(self, person: Person) -> str:
        """A name that nobody else on the roster has."""
        namesakes = self._namesakes[person.name.casefold()]
        if len(namesakes) == 1:
            return person.name
        # Moodle's identifier comes late, since people do not know their own.
        for key in [*_IDS[1:], *filter(_OTHER_IDS.fullmatch, person.columns), *person.columns]:
            values = {other.columns.get(key, "") for other in namesakes}
            if len(values) == len(namesakes) and all(values):
                return f"{person.name} ({person.columns[key]})"
        return f"{person.name} ({namesakes.index(person) + 1} of {len(namesakes)})"

    def numbered(self, platform: str, number: str) -> list[Person]:
        return self._by_number.get((platform, number), []) if number else []

    def named(self, name: str) -> list[tuple[Person | StudentGroup, str]]:
        """Who goes by this name, id or address, each with the spelling that fits.

        An exact spelling rules out `j.smith` for `jsmith`. It does not rule out `Li Na` for `lina`, or `José` for
        `jose`, since files lose their spaces and accents.
        """
        found = self._by_spelling.get(folded(name), [])
        if exact := [owner for owner, spelling in found if spelling.casefold() == name.casefold()]:
            return [(owner, text) for owner, text in found if owner in exact or " " in text or not text.isascii()]
        return found

    def matches(self, name: str) -> list[Person]:
        return list(dict.fromkeys(owner for owner, _ in self.named(name) if isinstance(owner, Person)))


def load_roster(path: Path) -> Roster:
    text = read_text(path)
    if text.startswith("PK\x03\x04") or "\0" in text:
        raise InputError(f"{path} is not text. Save the roster as CSV.")
    headings, rows = _table(unicodedata.normalize("NFC", text), path)
    keys = [folded(heading) for heading in headings]
    people: dict[object, Person] = {}
    points_possible = {}
    for position, row in enumerate(rows):
        columns = dict(reversed(list(zip(keys, row, strict=False))))
        ids = Person("", columns).ids
        known = [columns.get(key, "") for key in _NAMES] + [_full_name(columns)] + ids
        name = " ".join(next(filter(None, known), "").split())
        if folded(row[0]) == "pointspossible":
            points_possible = dict(zip(headings, row, strict=False))
        is_student = folded(name) not in _NOT_STUDENTS or _LOST_LETTERS.search(name)
        if is_student and not row[0].startswith("#") and row != headings:
            # Only an id shows that two rows of one name are one person.
            people.setdefault(tuple(known) if ids else position, Person(name, columns))
    if not people:
        raise InputError(f"{path} lists no students.")
    is_unicode = text.isascii() or encoding_of(path.read_bytes()).lower().startswith("utf")
    is_legacy = not is_unicode or any(_LOST_LETTERS.search(person.name) for person in people.values())
    return Roster(list(people.values()), headings, points_possible, is_legacy)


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
