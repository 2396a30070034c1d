"""Weighs a submission's name, its platform's numbers and the name inside it, to say whose it is and how surely."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from warplab.classroom.labels import Kind, LabelReader, folded, share_a_name, sounds_like_group, without_copy_marks
from warplab.classroom.matching import Match, Owner, find, members
from warplab.classroom.platforms import Upload
from warplab.classroom.roster import Person, Roster, StudentGroup
from warplab.english import listing

LISTED_NAMES = 4
RENAME = "rename it after its student"
RENAME_TO_ID = "rename it to its student's id alone, as the roster has it"
PLATFORM_LISTS = {"canvas": "Canvas's gradebook export", "moodle": "this assignment's grading worksheet"}
GROUP_LISTS = {"canvas": "a roster with a group column", "moodle": PLATFORM_LISTS["moodle"]}


@dataclass(frozen=True)
class Evidence:
    """All that bears on whose one file or folder is."""

    path: str
    label: str
    uploads: list[Upload]
    signatures: list[str]
    inner_labels: list[str]  # of a folder's files


@dataclass
class Claim:
    name: str  # of its row, if it has no owner on the roster
    key: Hashable = None  # claims with one key share that row
    owner: Owner | None = None
    upload: Upload | None = None
    doubts: list[str] = field(default_factory=list)  # each with its remedy
    is_unmatched: bool = False


def claim_without_roster(evidence: Evidence, reader: LabelReader) -> Claim:
    label = evidence.label
    if evidence.uploads:
        upload = evidence.uploads[0]
        if not upload.may_be_dated:
            return _by_upload(upload, [_is_groups(evidence, upload)] if _may_be_groups(upload) else [])
        label = label if reader.says_nothing(upload.name) else upload.name
    if reader.says_nothing(label):
        if len({name_key(signature, reader) for signature in evidence.signatures}) != 1:
            return _nameless(evidence)
        label = evidence.signatures[0]
    key = name_key(label, reader)
    claim = Claim(without_copy_marks(label), key)
    for signature in evidence.signatures:
        if _disagree(signature, " ".join(key)):
            claim.doubts.append(f"{_signed(evidence, signature)}: if that is its student, rename it so")
    return claim


def name_key(label: str, reader: LabelReader) -> tuple[str, ...]:
    """The same for `Ada`, `ada (1)` and `ada_week-09_final 2`."""
    key, is_after_noise = [], False
    for word in reader.words(label):
        is_noise = word.kind in (Kind.WORK, Kind.FILLER) or (word.kind is Kind.COUNTER and is_after_noise)
        key += [] if is_noise else [word.text]
        is_after_noise = is_noise
    return tuple(key)


def _disagree(signature: str, name: str) -> bool:
    """An id cannot be compared with a name, so the two never disagree."""
    numbers, written = re.findall(r"\d+", name), re.findall(r"\d+", signature)
    if alike := [number for number in written if numbers and len(number) == len(numbers[0])]:
        return numbers[0] not in alike
    return not numbers and folded(name) not in folded(signature) and not share_a_name(signature, name)


class RosterJudge:
    def __init__(self, roster: Roster, reader: LabelReader) -> None:
        self._roster = roster
        self._reader = reader

    def claim(self, evidence: Evidence) -> Claim:
        claim = self._by_platform(evidence) or self._by_name(evidence)
        if claim.owner:
            claim.doubts += self._contradictions(evidence, claim.owner, is_uploaded=claim.upload is not None)
        return claim

    def _find(self, label: str, is_signature: bool = False) -> Match:
        return find(label, self._reader, self._roster, is_signature)

    def _by_platform(self, evidence: Evidence) -> Claim | None:
        """None if no platform named the file."""
        roster = self._roster
        for upload in evidence.uploads:
            numbered = roster.numbered(upload.platform, upload.number)
            agreeing = [person for person in numbered if self._is_named(person, upload)]
            if len(agreeing) == 1 and not (upload.may_be_dated and len(roster.matches(upload.name)) > 1):
                return Claim(upload.name, owner=agreeing[0], upload=upload)
        uploads = [upload for upload in evidence.uploads if not upload.may_be_dated]
        if not uploads or evidence.uploads[0].may_be_dated:
            return None
        for upload in uploads:
            if groups := {owner for owner, _ in roster.named(upload.name) if isinstance(owner, StudentGroup)}:
                return self._by_group(evidence, upload, groups)
        return self._by_half(evidence, uploads[0])

    def _is_named(self, person: Person, upload: Upload) -> bool:
        if person in self._roster.matches(upload.name):
            return True
        # Moodle can hide a name as "Participant", and before 4.1 it put the group's name and a dash in front.
        endings = [upload.name[cut + 1 :] for cut, letter in enumerate(upload.name) if letter == "-"]
        names = [*endings, *(f"{name} {upload.number}" for name in (upload.name, *endings))]
        return upload.platform == "moodle" and any(person in self._roster.matches(name) for name in names)

    def _by_group(self, evidence: Evidence, upload: Upload, groups: set[StudentGroup]) -> Claim:
        """Moodle's number is then the group's own, and Canvas's is one member's."""
        if len(groups) > 1 or self._roster.matches(upload.name):
            return _by_upload(upload, [f"the name of {evidence.path} fits more than one group or student: rename it"])
        [group] = groups
        claim = Claim(upload.name, owner=group, upload=upload)
        senders = self._roster.numbered("canvas", upload.number) if upload.platform == "canvas" else []
        if senders and senders[0] not in group.members:
            claim.doubts.append(
                f"{evidence.path} has the id of {senders[0].name}, who is not in {group.name}: bring the roster's "
                "groups up to date"
            )
        return claim

    def _by_half(self, evidence: Evidence, upload: Upload) -> Claim:
        """The platform's name and number do not both fit one student."""
        roster, platform = self._roster, upload.platform
        numbered = roster.numbered(platform, upload.number)
        named = Match() if upload.is_anonymous else self._find(upload.name)
        use_list = f"pass {PLATFORM_LISTS[platform]} as --roster"
        if roster.platform == platform:
            use_list = "download the roster again, or find out whose the file is and rename it after them"
        if upload.is_anonymous:
            doubt = f"{evidence.path} is anonymous, unlike the other files: download them all again"
        elif not named.owners and _may_be_groups(upload):
            doubt = _is_groups(evidence, upload)
        elif len(numbered) == 1 and self._number_is_enough(numbered[0], upload, named):
            return Claim(upload.name, owner=numbered[0], upload=upload)
        elif numbered:
            doubt = f"{evidence.path} has the id of {self._names(list(numbered))}, but another name: {use_list}"
        elif not named.owners:
            return _by_upload(upload, ["not on the roster: add this student to it"], is_unmatched=True)
        elif not isinstance(named.certain, Person):
            doubt = f"the name of {evidence.path} could be {self._names(named.owners)}: {use_list}"
        elif roster.platform == platform and named.certain.number_on(platform):
            doubt = f"the roster's {named.certain.name} has another id than {upload.number}: {use_list}"
        else:
            return Claim(upload.name, owner=named.certain, upload=upload)
        return _by_upload(upload, [doubt], is_unmatched=not named.owners)

    def _number_is_enough(self, person: Person, upload: Upload, named: Match) -> bool:
        """A platform may know a student by another name than the roster does."""
        if named.owners or self._reader.says_nothing(upload.name):
            return person in named.owners
        if share_a_name(person.name, upload.name):
            return True
        if upload.platform == "moodle":
            return person.name == person.columns["identifier"] and not self._roster.groups
        # In any other list than Canvas's own, a small id may be a row's number.
        is_canvas_id = len(upload.number) > 2 or self._roster.platform == "canvas"
        return is_canvas_id and (len(upload.file_number) > 3 or not upload.file_number)

    def _by_name(self, evidence: Evidence) -> Claim:
        named = self._find(evidence.label)
        if named.certain:
            return Claim(evidence.label, owner=named.certain)
        says_nothing = self._reader.says_nothing(evidence.label)
        signed = [self._find(signature, is_signature=True) for signature in evidence.signatures]
        signers = {match.certain for match in signed}
        if len(signers) == 1 and (signer := signers.pop()) and not named.names_several:
            if says_nothing or signer in named.owners:
                return Claim(evidence.label, owner=signer)
            if not named.owners:
                is_theirs = any(share_a_name(evidence.label, spelling) for spelling in signer.spellings())
                doubt = f"only the name inside {evidence.path} says that it is this student's: if it is, {RENAME}"
                return Claim(evidence.label, owner=signer, doubts=[] if is_theirs else [doubt])
        if named.owners:
            return self._uncertain(evidence, named, f"the name of {evidence.path}", evidence.label)
        if not says_nothing:
            return self._stranger(evidence.label, "not on the roster")
        if len(signed) != 1:
            return _nameless(evidence)
        [signature] = evidence.signatures
        if signed[0].owners:
            return self._uncertain(evidence, signed[0], f"the name inside {evidence.path}", signature)
        return self._stranger(signature, f"{_signed(evidence, signature)}, who is not on the roster")

    def _uncertain(self, evidence: Evidence, match: Match, subject: str, label: str) -> Claim:
        if match.names_several:
            doubt = f"{subject} has {self._names(match.owners, listing)} in it: {RENAME}, or after its group"
        elif len(match.owners) > 1:
            has_ids = all(isinstance(owner, StudentGroup) or owner.ids for owner in match.owners)
            remedy = RENAME_TO_ID if has_ids else "rename it to a name or an id that only its student has on the roster"
            doubt = f"{subject} could be {self._names(match.owners)}: {remedy}"
        else:
            doubt = f"{subject} is only a near match: if it is this student's, rename it as the roster has them"
        return Claim(label, evidence.path, match.favourite, doubts=[doubt])

    def _stranger(self, label: str, reason: str) -> Claim:
        doubt = f"{reason}: rename the file as the roster has its student, or add them to it"
        return Claim(without_copy_marks(label), name_key(label, self._reader), doubts=[doubt], is_unmatched=True)

    def _contradictions(self, evidence: Evidence, owner: Owner, is_uploaded: bool) -> list[str]:
        def is_another(match: Match) -> bool:
            return bool(match.owners) and not any(set(members(other)) & set(members(owner)) for other in match.owners)

        doubts = []
        for signature in evidence.signatures:
            match = self._find(signature, is_signature=True)
            # A roster of logins cannot tell a stranger's name from its own student's.
            is_checkable = not is_uploaded and not match.owners and all(" " in each.name for each in members(owner))
            spellings = [spelling for each in (owner, *members(owner)) for spelling in each.spellings()]
            if is_another(match) or (is_checkable and not any(share_a_name(signature, each) for each in spellings)):
                doubts.append(f"{_signed(evidence, signature)}: find out whose work it is, and correct either name")
        for label in evidence.inner_labels:
            if (match := self._find(label)).certain and is_another(match):
                doubts.append(f"{evidence.path} holds a file of {self._names(match.owners)}: move that one out")
        return doubts[:LISTED_NAMES]

    def _names(self, owners: list[Owner], join: Callable[[list[str]], str] = " or ".join) -> str:
        names = [each.name if isinstance(each, StudentGroup) else self._roster.display_name(each) for each in owners]
        return join(names[:LISTED_NAMES] + ["others"] * (len(names) > LISTED_NAMES))


def _by_upload(upload: Upload, doubts: list[str], is_unmatched: bool = False) -> Claim:
    # Canvas's anonymous ids differ by case, and its names have none.
    key = (upload.platform, upload.name, upload.number)
    return Claim(upload.name, key, upload=upload, doubts=doubts, is_unmatched=is_unmatched)


def _may_be_groups(upload: Upload) -> bool:
    """Before 4.1, Moodle gave each member a copy under the member's own number, as "Team A-Ada L"."""
    is_default_group = upload.platform == "moodle" and not upload.number
    return is_default_group or (sounds_like_group(upload.name) and not re.search(r"-\D{4}", upload.name))


def _is_groups(evidence: Evidence, upload: Upload) -> str:
    return f"{evidence.path} is a group's, whose members are not known: pass {GROUP_LISTS[upload.platform]} as --roster"


def _nameless(evidence: Evidence) -> Claim:
    inside = f"has the names {listing(evidence.signatures[:LISTED_NAMES])}" if evidence.signatures else "has no name"
    doubt = f"{evidence.path} is named after no student, and {inside} inside: {RENAME}"
    return Claim(evidence.label, evidence.path, doubts=[doubt])


def _signed(evidence: Evidence, signature: str) -> str:
    return f"the name inside {evidence.path} is {signature}"
