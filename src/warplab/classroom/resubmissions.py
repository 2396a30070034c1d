"""With no roster to say who exists, finds names that may be one student's: `bob`, `bob-1`, `bob_2026-03-01`."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from warplab.classroom.labels import Kind, LabelReader, is_counter, may_be_date
from warplab.classroom.owners import Claim, name_key
from warplab.english import listing

# More names than this that differ only by a number are a numbered class.
MOST_ATTEMPTS = 4
_NUMBERED = re.compile(r"student|stud?|user|participant|candidate|learner|pupil|anon|id|no|team|group|pair|seat")
_REMEDY = "pass a --roster, or rename the files so that they differ by more than a number"


def flag_resubmissions(claims: list[Claim], reader: LabelReader) -> None:
    by_key: dict[Hashable, list[Claim]] = defaultdict(list)
    families: dict[tuple[str, ...], set[Hashable]] = defaultdict(set)
    uploaded = {name_key(claim.name, reader) for claim in claims if claim.upload}
    for claim in claims:
        if not claim.upload and isinstance(claim.key, tuple):
            by_key[claim.key].append(claim)
            for base in _bases(claim.name, claim.key, reader):
                families[base].add(claim.key)
            if claim.key in uploaded:
                claim.doubts.append("the platform's download has a student of this name too: pass a --roster")
    for base, keys in families.items():
        if len(keys) > MOST_ATTEMPTS or _NUMBERED.fullmatch(base[-1]) or len("".join(base)) == 1:
            continue
        family = [claim for key in (base, *sorted(keys, key=str)) for claim in by_key.get(key, [])]
        if len(keys) + (base in by_key) > 1:
            doubt = f"{listing(sorted({claim.name for claim in family}))} may be one student: {_REMEDY}"
            for claim in family:
                claim.doubts = claim.doubts if any(_REMEDY in each for each in claim.doubts) else [*claim.doubts, doubt]


def _bases(name: str, key: tuple[str, ...], reader: LabelReader) -> Iterator[tuple[str, ...]]:
    """What the key is without its counter, and without its dates."""
    dates = {
        word.text
        for word in reader.words(name)
        if word.kind is Kind.DATE or (word.kind is Kind.NUMBER and may_be_date(word.text))
    }
    for base in (key[:-1] if key and is_counter(key[-1]) else key, tuple(word for word in key if word not in dates)):
        if base and base != key:
            yield base
