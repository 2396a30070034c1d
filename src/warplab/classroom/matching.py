"""Finds whom on the roster a label names, and says whether that is certain."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations

from warplab.classroom.labels import Kind, LabelReader, Word, is_counter, may_be_date, split_words, without_copy_marks
from warplab.classroom.roster import Person, Roster, StudentGroup

Owner = Person | StudentGroup


@dataclass(frozen=True)
class Match:
    owners: list[Owner] = field(default_factory=list)  # all that it could mean, the likeliest first
    has_favourite: bool = False
    is_certain: bool = False
    names_several: bool = False  # as `ada_bob` does, where `wei wang` names one of two

    @property
    def favourite(self) -> Owner | None:
        return self.owners[0] if self.has_favourite else None

    @property
    def certain(self) -> Owner | None:
        return self.owners[0] if self.is_certain else None


@dataclass(frozen=True)
class _Run:
    """Neighbouring words that spell someone's name or id."""

    start: int
    stop: int
    owners: list[Owner]
    is_loose: bool  # it fits only if a counter or a date is glued on, as `smith-1` fits `smith1`


def members(owner: Owner) -> list[Person]:
    return owner.members if isinstance(owner, StudentGroup) else [owner]


def find(label: str, reader: LabelReader, roster: Roster, is_signature: bool = False) -> Match:
    if is_signature:  # a student may give another address than the roster has
        label = re.sub(r"\S+@\S+", lambda address: address[0] if roster.named(address[0]) else "", label).strip()
    words = reader.words(label)
    if is_signature:  # no program adds a counter or a date to it
        words = [Word(w.text, Kind.NAME) if w.text.isdecimal() and w.kind is not Kind.WORK else w for w in words]
    if not any(word.kind is Kind.NAME for word in words):
        return _by_chance(label, words, roster)
    mentions = _mentions(words, without_copy_marks(label), roster)
    if not mentions:
        return Match()
    readings = [list(dict.fromkeys(owner for run in runs for owner in run.owners)) for runs in mentions]
    owners = _narrowed(_common(readings), words, roster)
    if not owners:
        return Match(list(dict.fromkeys(owner for reading in readings for owner in reading)), names_several=True)
    if len(owners) > 1:
        return Match(owners, has_favourite=mentions[0][0].owners == owners[:1])
    runs = [run for runs in mentions for run in runs]
    is_firm = any(owners[0] in run.owners and not run.is_loose for run in runs)
    return Match(owners, has_favourite=True, is_certain=is_firm and not _has_other_words(words, runs, owners[0]))


def _by_chance(label: str, words: list[Word], roster: Roster) -> Match:
    """A login can be `hw1`, and an id `2024-05`. Only such an id is more likely the student's than the file's."""
    bare = without_copy_marks(label)
    spelled = [owner for owner, spelling in roster.named(bare) if split_words(spelling) == split_words(bare)]
    owners: list[Owner] = [owner for owner in dict.fromkeys(spelled) if isinstance(owner, Person)]
    return Match(owners, len(owners) == 1, len(owners) == 1 and all(word.text.isdecimal() for word in words))


def _mentions(words: list[Word], label: str, roster: Roster) -> list[list[_Run]]:
    """The longest runs. Those that differ only by a counter or the like are rival readings of one mention."""
    by_names: dict[frozenset[int], list[_Run]] = defaultdict(list)
    for start, stop in combinations(range(len(words) + 1), 2):
        names = frozenset(position for position in range(start, stop) if words[position].kind is Kind.NAME)
        texts, is_whole = [word.text for word in words[start:stop]], stop - start == len(words)
        found = roster.named(label if is_whole else " ".join(texts)) if names else []
        # A group can be called A or 7.
        found = [(owner, text) for owner, text in found if is_whole or len(text) > 2 or isinstance(owner, Person)]
        is_padded = any(_may_be_added(word) for word in words[start:stop])
        firm = {owner: None for owner, text in found if not is_padded or _numbers(split_words(text)) == _numbers(texts)}
        loose = {owner: None for owner, _ in found if owner not in firm}
        by_names[names] += [_Run(start, stop, list(each), each is loose) for each in (firm, loose) if each]
    longest = [names for names, runs in by_names.items() if runs]
    return [
        sorted(by_names[names], key=lambda run: (run.is_loose, run.start - run.stop))
        for names in longest
        if not any(names < other for other in longest)
    ]


def _may_be_added(word: Word) -> bool:
    return word.kind in (Kind.DATE, Kind.NUMBER, Kind.WORK) or is_counter(word.text)


def _numbers(words: list[str]) -> list[str]:
    return [word for word in words if word.isdecimal()]


def _common(readings: list[list[Owner]]) -> list[Owner]:
    """Whom every mention fits. A group's name beside one member's is that member, and beside several, the group."""

    def fits(owner: Owner, reading: list[Owner]) -> bool:
        return any(owner is other or owner in members(other) for other in reading)

    everyone = list(dict.fromkeys(owner for reading in readings for owner in reading))
    common = [owner for owner in everyone if all(fits(owner, reading) for reading in readings)]
    groups = [owner for owner in everyone if isinstance(owner, StudentGroup)]
    return common or [group for group in groups if all({group, *group.members} & set(each) for each in readings)]


def _narrowed(owners: list[Owner], words: list[Word], roster: Roster) -> list[Owner]:
    """A number that could not name a student alone can still tell two namesakes apart."""
    numbers = [word.text for word in words if word.kind is Kind.NUMBER and not may_be_date(word.text)]
    numbered = {person for number in numbers for person in roster.matches(number)}
    return [owner for owner in owners if owner in numbered] or owners


def _has_other_words(words: list[Word], runs: list[_Run], owner: Owner) -> bool:
    """Whether the label may be a longer name, of someone who is not on the roster."""
    own = {word for spelling in owner.spellings() for word in split_words(spelling)}
    end = max(run.stop for run in runs)
    for position, word in enumerate(words):
        if position >= end and word.kind in (Kind.DATE, Kind.WORK):
            break  # what follows describes the file
        is_known = word.text in own or any(run.start <= position < run.stop for run in runs)
        # An id says nothing against a student who has none of its form on the roster.
        is_other_id = re.search(r"\d{3}|^\d+$", word.text) and _form(word.text) not in map(_form, own)
        if word.kind is Kind.NAME and not is_known and not is_other_id:
            return True
    return False


def _form(word: str) -> list[bool]:
    return [character.isdecimal() for character in word]
