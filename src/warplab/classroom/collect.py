"""Works out whose each file is."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from warplab.classroom.answers import exercise_in_name, read_work
from warplab.classroom.assignment import Assignment
from warplab.classroom.files import File, Unreadable, list_files, unzip
from warplab.classroom.formats import CUDA_SUFFIXES
from warplab.classroom.roster import Person, Roster, folded
from warplab.inputs.errors import InputError

_PLATFORMS = {
    "moodle": re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_.*"),
    "canvas": re.compile(r"(?P<name>[^\W_A-Z][^\s_A-Z]*)(?i:_late)?_(?P<number>\d+)_(?:\d+_.+|(?:text|link)\.html)"),
}
_COPY = re.compile(r"^Copy of | ?\(\d+\)$|(?: -)? copy(?: \(?\d+\)?)?$", re.IGNORECASE)
_SUFFIXES = re.compile(r"(?:\.(?:ipynb|py|cu))?\.\w{1,5}$", re.IGNORECASE)
_INSTRUCTORS = re.compile(
    r"(?:readme|index|roster|manifest|notes)(?:\.(?:md|txt|html?|pdf))?|.*\.(?:toml|ya?ml|csv|tsv|xlsx|log)",
    re.IGNORECASE,
)
_WHOLE_CLASS = re.compile(r"submi|download|^subs?$|class|assign|homework|^hw|^week", re.IGNORECASE)


@dataclass
class Student:
    name: str
    files: list[File] = field(default_factory=list)  # none for one who is only on the roster
    platform: str = ""  # whose convention named the files
    number: str = ""  # the student's number there
    person: Person | None = None
    doubts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Collection:
    students: list[Student]
    ignored: list[str]  # files that are nobody's


def collect(source: Path, assignment: Assignment, roster: Roster | None = None, skip: Path | None = None) -> Collection:
    files = list_files(source, skip)
    depth, ignored = 0, []
    while True:
        ignored += [str(file.path) for file in files if _is_instructors(file, depth)]
        files = [file for file in files if not _is_instructors(file, depth)]
        if len(files) == 1 and (members := _class_in_zip(files[0], depth, assignment, roster)):
            files = members
        elif not _is_wrapped(files, depth, assignment, roster, zipped=not source.is_dir()):
            break
        depth += 1
    if not files:
        raise InputError(f"{source} holds no submissions.")

    students: dict[object, Student] = {}
    owners = [_owner(file, depth, assignment, source) for file in files]
    names = {owner.name.casefold() for owner in owners}
    for file, owner in zip(files, owners, strict=True):
        original = _COPY.sub("", owner.name)
        if not owner.platform and len(file.path.parts) == depth + 1 and original.casefold() in names:
            owner.name = original
        if roster:
            _look_up(owner, roster, assignment)
        # The number alone would not do: `ada_2026_09_hw.ipynb` only looks like Canvas's, and others share its "id".
        key = owner.person or (owner.name.casefold(), owner.number)
        students.setdefault(key, owner).files.append(file)
    for person in roster.people if roster else []:
        students.setdefault(person, Student(person.name, person=person))
    return Collection(_with_distinct_names(list(students.values())), ignored)


def _is_instructors(file: File, depth: int) -> bool:
    name = file.path.name
    return len(file.path.parts) == depth + 1 and bool(_INSTRUCTORS.fullmatch(name)) and not _by_convention(name)


def _class_in_zip(file: File, depth: int, assignment: Assignment, roster: Roster | None) -> list[File]:
    """The members of a lone zip, if it is the download of the whole class."""
    if file.suffix != ".zip" or len(file.path.parts) != depth + 1 or depth > 4:
        return []
    try:
        members = unzip(file)
    except Unreadable:
        return []
    return members if _is_wrapped(members, depth, assignment, roster, zipped=True) else []


def _is_wrapped(files: list[File], depth: int, assignment: Assignment, roster: Roster | None, zipped: bool) -> bool:
    """Whether everything lies in one folder that is the class's, and not a lone student's."""
    folders = {file.path.parts[depth] for file in files}
    if len(folders) != 1 or any(len(file.path.parts) < depth + 2 for file in files):
        return False
    [folder] = folders
    if _by_convention(folder) or (roster and roster.matches(folder)):
        return False
    inside = {file.path.parts[depth + 1] for file in files if not _is_instructors(file, depth + 1)}
    personal = {name for name in inside if not _names_only_the_work(_stem(name), assignment)}
    if personal and (_WHOLE_CLASS.search(folder) or _names_only_the_work(folder, assignment)):
        return True
    only_folders = all(len(file.path.parts) > depth + 2 for file in files)
    if zipped or only_folders:
        return len(personal) >= 2
    return len(personal) >= 3 and not _is_one_students(files, assignment)


def _is_one_students(files: list[File], assignment: Assignment) -> bool:
    """Whether the files answer each exercise at most once between them."""
    work = read_work(files, assignment)
    return bool(work.answers) and not work.undecided and not work.doubts


def _names_only_the_work(stem: str, assignment: Assignment) -> bool:
    names = (assignment.name, assignment.title, *(task.id for task in assignment.tasks))
    return folded(_COPY.sub("", stem)) in map(folded, names)


def _owner(file: File, depth: int, assignment: Assignment, source: Path) -> Student:
    parts = file.path.parts[depth:]
    if student := next(filter(None, map(_by_convention, parts)), None):
        return student
    if len(parts) > 1:
        return Student(parts[0].strip())
    stem = _stem(parts[0])
    if file.suffix in CUDA_SUFFIXES and (match := exercise_in_name(stem, assignment)):
        # One file an exercise: `ada_transpose.cu` is Ada's, and `transpose.cu` is whoever's the folder is.
        stem = (stem[: match.start()] + stem[match.end() :]).strip(" _-.") or source.resolve().stem
    return Student(stem)


def _by_convention(name: str) -> Student | None:
    for platform, pattern in _PLATFORMS.items():
        if match := pattern.fullmatch(name):
            return Student(match["name"].strip(), platform=platform, number=match["number"])
    return None


def _stem(name: str) -> str:
    return _SUFFIXES.sub("", name.strip()).strip() or PurePosixPath(name).name


def _look_up(student: Student, roster: Roster, assignment: Assignment) -> None:
    people = roster.matches(student.name, student.platform, student.number)
    for label in (assignment.name, assignment.title):
        # Files are often called `ada_week-09` or `Week 9 Ada`.
        letters, work = folded(_COPY.sub("", student.name)), folded(label)
        if not people and not student.platform:
            people = roster.matches(letters.removeprefix(work).removesuffix(work))
    if len(people) == 1:
        student.person, student.name = people[0], people[0].name
    else:
        student.doubts.append(f"{len(people)} students of the roster have this name" if people else "not on the roster")


def _with_distinct_names(students: list[Student]) -> list[Student]:
    counts = Counter(student.name.casefold() for student in students)
    for student in students:
        ids = [student.number, *(student.person.ids if student.person else [])]
        if counts[student.name.casefold()] > 1 and any(ids):
            student.name += f" ({next(filter(None, ids))})"
    return sorted(students, key=lambda student: (folded(student.name), student.name))
