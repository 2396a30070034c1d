"""Gives each submission to its students. A row that rests on a guess carries a doubt."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path

from warplab.classroom.assignment import Assignment
from warplab.classroom.files import File
from warplab.classroom.labels import folded
from warplab.classroom.layout import Submission, find_submissions, label_reader
from warplab.classroom.matching import members
from warplab.classroom.owners import PLATFORM_LISTS, Claim, RosterJudge, claim_without_roster
from warplab.classroom.resubmissions import flag_resubmissions
from warplab.classroom.roster import Person, Roster, StudentGroup
from warplab.inputs.errors import InputError

# A larger group is a section or a tutorial, whose members work alone.
LARGEST_TEAM = 6
LEGACY_ENCODING = (
    "the roster is not in a Unicode encoding, so its names may be misread: save it as CSV UTF-8, and grade again"
)


@dataclass
class Student:
    name: str
    files: list[File] = field(default_factory=list)  # none for one who is only on the roster
    platform: str = ""  # whose convention named the files
    number: str = ""  # the student's own number there
    person: Person | None = None
    group: str = ""  # that handed the files in
    doubts: list[str] = field(default_factory=list)  # of whose the files are


@dataclass(frozen=True)
class Collection:
    students: list[Student]
    ignored: list[str]  # files that are nobody's
    warnings: list[str]


def collect(
    source: Path,
    assignment: Assignment,
    roster: Roster | None = None,
    skip: Path | None = None,
    groups: bool = False,
) -> Collection:
    """With `groups`, what one member hands in is the whole group's."""
    if groups and not (roster and roster.groups):
        raise InputError("--groups needs a --roster with a column headed `group` or `team`.")
    submissions, ignored = find_submissions(source, assignment, roster, skip)
    reader, warnings = label_reader(assignment), []
    if roster and all(any(upload.is_anonymous for upload in each.evidence.uploads) for each in submissions):
        roster = None
        warnings.append("The download is anonymous, so the roster can name nobody and was not used.")
    if roster is None:
        claims = [claim_without_roster(submission.evidence, reader) for submission in submissions]
        flag_resubmissions(claims, reader)
        return Collection(_with_distinct_names(_rows(submissions, claims, None)), ignored, warnings)

    judge = RosterJudge(roster, reader)
    claims = [judge.claim(submission.evidence) for submission in submissions]
    if roster.has_legacy_encoding and (unmatched := [claim for claim in claims if claim.is_unmatched]):
        warnings.append(f"Some names do not match, and {LEGACY_ENCODING}.")
        for claim in unmatched:
            claim.doubts.append(LEGACY_ENCODING)
    if groups:
        _widen_to_groups(submissions, claims, roster)
    students = _rows(submissions, claims, roster)
    if not groups:
        _offer_to_teammates(students, roster)
    return Collection(_with_distinct_names(students), ignored, warnings)


def _rows(submissions: list[Submission], claims: list[Claim], roster: Roster | None) -> list[Student]:
    rows: dict[Hashable, Student] = {}
    if roster:
        rows = {person: Student(roster.display_name(person), person=person) for person in roster.people}
    senders: dict[Hashable, tuple[str, str]] = {}
    # The shortest of a student's labels names the row. An essay beside a notebook casts no doubt on it.
    pairs = zip(submissions, claims, strict=True)
    for submission, claim in sorted(pairs, key=lambda pair: (not pair[0].may_hold_answers, len(pair[1].name))):
        keys: list[Hashable] = [*members(claim.owner)] if claim.owner else [claim.key]
        for key in keys:
            row = rows.setdefault(key, Student(claim.name))
            if submission.may_hold_answers or not row.files:
                row.doubts += [doubt for doubt in claim.doubts if doubt not in row.doubts]
            row.files = sorted([*row.files, *submission.files], key=lambda file: file.path)
            if isinstance(claim.owner, StudentGroup):
                row.group = claim.owner.name
            elif claim.upload:
                row.platform, row.number = claim.upload.platform, claim.upload.number
            if (upload := claim.upload) and not row.doubts:
                name, number = senders.setdefault(key, (upload.name, upload.number))
                if name == upload.name and number != upload.number:
                    row.doubts.append(
                        f"files came from two senders called {name}, with the ids {number} and {upload.number}: "
                        f"pass {PLATFORM_LISTS[upload.platform]} as --roster"
                    )
    return list(rows.values())


def _widen_to_groups(submissions: list[Submission], claims: list[Claim], roster: Roster) -> None:
    for submission, claim in zip(submissions, claims, strict=True):
        names = claim.owner.groups if isinstance(claim.owner, Person) else []
        if len(names) == 1:
            claim.owner = roster.groups[names[0].casefold()]
        elif names:
            claim.doubts.append(f"this student is in several groups: rename {submission.evidence.path} after one")


def _offer_to_teammates(students: list[Student], roster: Roster) -> None:
    """Where no small group handed in twice, the work may have been the groups'. Only the instructor knows."""
    rows = {student.person: student for student in students}
    senders = {group: [rows[each] for each in group.members if rows[each].files] for group in roster.groups.values()}
    singly = {group: [row for row in sent if not row.group] for group, sent in senders.items()}
    if any(len(sent) > 1 or len(group.members) > LARGEST_TEAM for group, sent in singly.items()):
        return
    for group, sent in singly.items():
        if sent and not sent[0].platform:
            doubt = (
                f"no file of their own: this is the mark of {sent[0].name}, who is in {group.name} too. If groups "
                "worked together, grade with --groups; if not, take the group column out of the roster"
            )
            for row in (rows[person] for person in group.members if not rows[person].files):
                row.files, row.group, row.doubts = sent[0].files, group.name, [doubt]


def _with_distinct_names(students: list[Student]) -> list[Student]:
    """The roster's own names are distinct already, and stay as they are."""
    for detail in (lambda student: student.number, lambda student: str(student.files[0].path)):
        counts = Counter(student.name.casefold() for student in students)
        for student in students:
            is_anonymous = student.platform and not student.number
            if counts[student.name.casefold()] > 1 and not (student.person or is_anonymous) and detail(student):
                student.name += f" ({detail(student)})"
    return sorted(students, key=lambda student: (folded(student.name), student.name))
