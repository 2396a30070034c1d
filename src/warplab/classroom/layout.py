"""Finds the class in a folder or a zip, and cuts it into submissions: one for each file or folder at its top."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from warplab.classroom.answers import exercise_in_name, read_work
from warplab.classroom.assignment import Assignment
from warplab.classroom.files import File, Unreadable, list_files, unzip
from warplab.classroom.formats import CUDA_SUFFIXES, SUFFIXES
from warplab.classroom.labels import LabelReader, folded, stem_of, without_copy_marks
from warplab.classroom.owners import Evidence
from warplab.classroom.platforms import read_upload
from warplab.classroom.roster import Roster
from warplab.classroom.signature import signatures
from warplab.inputs.errors import InputError

LOOKED_INTO = 10  # files of a lone folder, to see whether they bear different names

_READABLE = (*SUFFIXES, ".zip")
_INSTRUCTORS = re.compile(
    r"(?:readme|index|roster|manifest|notes)(?:\.(?:md|txt|html?|pdf))?|.*\.(?:toml|ya?ml|csv|tsv|xlsx|log)",
    re.IGNORECASE,
)
_WHOLE_CLASS = re.compile(r"submi|download|^subs?$|class|assign|homework|^hw|^week", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    files: list[File]
    evidence: Evidence

    @property
    def may_hold_answers(self) -> bool:
        return any(file.suffix in _READABLE for file in self.files)


def label_reader(assignment: Assignment) -> LabelReader:
    return LabelReader(_work_names(assignment))


def find_submissions(
    source: Path, assignment: Assignment, roster: Roster | None, skip: Path | None
) -> tuple[list[Submission], list[str]]:
    """The submissions, and the files that are nobody's."""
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

    reader = label_reader(assignment)
    submissions = []
    if bare := _bare_answers(files, depth, assignment):
        # One file an exercise: `transpose.cu` is whoever's the folder is.
        name = files[0].path.parts[depth - 1] if depth else source.resolve().stem
        submissions.append(Submission(bare, Evidence(name, name, [], _signatures(bare, assignment, reader), [])))
        files = [file for file in files if file not in bare]
    entries: dict[tuple[str, ...], list[File]] = defaultdict(list)
    for file in files:
        parts = file.path.parts[depth:]
        uploaded = next((position for position, part in enumerate(parts) if read_upload(part)), 0)
        is_typed = uploaded and read_upload(parts[uploaded])[0].may_be_dated
        entries[parts[: 1 if is_typed else uploaded + 1]].append(file)
    submissions += [_submission(parts, inside, depth, assignment, reader) for parts, inside in entries.items()]
    return submissions, ignored


def _submission(
    parts: tuple[str, ...], files: list[File], depth: int, assignment: Assignment, reader: LabelReader
) -> Submission:
    name, uploads = parts[-1], read_upload(parts[-1])
    inner = [file for file in files if len(file.path.parts) > depth + len(parts)]
    label = name.strip() if inner else stem_of(name)
    if not inner and files[0].suffix in CUDA_SUFFIXES and (match := exercise_in_name(label, assignment)):
        rest = (label[: match.start()] + label[match.end() :]).strip(" _-.")
        # What is left of `transpose-1.cu` would pass for an id.
        label = label if reader.says_nothing(label) else rest
    inner_labels = [stem_of(file.path.name) for file in inner if file.suffix in SUFFIXES and not uploads]
    evidence = Evidence("/".join(parts), label, uploads, _signatures(files, assignment, reader), inner_labels)
    return Submission(files, evidence)


def _signatures(files: list[File], assignment: Assignment, reader: LabelReader) -> list[str]:
    """Without the likes of "Your name here"."""
    return [signature for signature in signatures(files, assignment) if not reader.says_nothing(signature)]


def _bare_answers(files: list[File], depth: int, assignment: Assignment) -> list[File]:
    """Files that are each called after an exercise and no more, if nothing else there could hold an answer."""
    ids = [folded(task.id) for task in assignment.tasks]
    readable = [file for file in files if file.suffix in _READABLE or len(file.path.parts) > depth + 1]
    are_bare = all(
        len(file.path.parts) == depth + 1 and file.suffix in CUDA_SUFFIXES and folded(file.path.stem) in ids
        for file in readable
    )
    return readable if are_bare else []


def _is_instructors(file: File, depth: int) -> bool:
    name = file.path.name
    return len(file.path.parts) == depth + 1 and bool(_INSTRUCTORS.fullmatch(name)) and not read_upload(name)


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
    if read_upload(folder) or (roster and roster.named(folder)):
        return False
    inside = {file.path.parts[depth + 1] for file in files if not _is_instructors(file, depth + 1)}
    personal = {name for name in inside if not _names_only_the_work(stem_of(name), assignment)}
    if personal and (_WHOLE_CLASS.search(folder) or _names_only_the_work(folder, assignment)):
        return True
    if len(inside) > 1 and _holds_mailed_handouts(folder, files, assignment):
        return True
    only_folders = all(len(file.path.parts) > depth + 2 for file in files)
    if zipped or only_folders:
        return len(personal) >= 2
    return len(personal) >= 3 and not _is_one_students(files, assignment)


def _holds_mailed_handouts(folder: str, files: list[File], assignment: Assignment) -> bool:
    reader = label_reader(assignment)
    if len(set(map(folded, _signatures(files[:LOOKED_INTO], assignment, reader)))) > 1:
        return True
    return reader.says_nothing(folder) and not _is_one_students(files, assignment)


def _is_one_students(files: list[File], assignment: Assignment) -> bool:
    """Whether the files answer each exercise at most once between them."""
    work = read_work(files, assignment)
    return bool(work.answers) and not work.undecided and not work.doubts


def _names_only_the_work(stem: str, assignment: Assignment) -> bool:
    return folded(without_copy_marks(stem)) in map(folded, _work_names(assignment))


def _work_names(assignment: Assignment) -> list[str]:
    return [assignment.name, assignment.title, *(task.id for task in assignment.tasks)]
