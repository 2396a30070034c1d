"""Sorts the words of a file's name into those that may name a student and those that cannot."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import PurePosixPath

MAX_WORDS = 24

_SUFFIXES = re.compile(r"(?:\.(?:ipynb|py|cu|warplab)(?: ?\(\d+\)|-\d+)?)?\.\w{1,5}$", re.IGNORECASE)
_COPY_WORD = "copy|kopie|copie|copia|cópia|kopia|副本|コピー|копия"
_COPY_MARK = re.compile(
    rf"^(?:{_COPY_WORD})(?: \(\d+\))?[ _](?:of|von|de|di|van)[ _]|[ _]?(?:\(\d\d?\)|\[\d\d?\])$"
    rf"|(?:(?: - |[_-]| \()(?:{_COPY_WORD})| (?:copy|kopie|copie))(?:[ _-]?\(?\d+\)?)?\)?$",
    re.IGNORECASE,
)
_YEAR, _MONTH, _DAY = r"20(?:1[5-9]|[2-4]\d)", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
_TIME = r"(?:(?:[ _T-]| at )\d\d?(?:[-_.:h]?\d\d){1,2}(?:\.?\d{3}Z?)?(?: ?[ap]m)?)?"
_DATE = re.compile(
    rf"(?<![^\W_])(?:{_YEAR}[-_. ]\d\d?(?:[-_. ]\d\d?{_TIME})?|\d\d?[-_.]\d\d?(?:[-_.](?:{_YEAR}|\d\d){_TIME})?"
    rf"|{_YEAR}{_MONTH}{_DAY}[ _T-]\d{{4,6}}Z?|\d\d?{_MONTH_NAME}|(?<=[\W_]){_MONTH_NAME}\d\d?)"
    r"(?![^\W_])",
    re.IGNORECASE,
)
_DAY_OF_YEAR = rf"(?:{_MONTH}{_DAY}|{_DAY}{_MONTH})"
_PACKED_DATE = re.compile(
    rf"{_YEAR}|{_YEAR}{_MONTH}{_DAY}(?:\d{{4}}|\d{{6}})?|{_DAY_OF_YEAR}(?:{_YEAR}|[2-4]\d)|[2-4]\d{_MONTH}{_DAY}"
    r"|1[6-9]\d{8}(?:\d{3})?"  # seconds since 1970
)
_FILLER = re.compile(
    r"(?:final|new|old|latest|fixed|updated|corrected|revised|(?:re)?submi(?:t|tted|ssions?)|solutions?|solved|answers?"
    r"|homework|hw|assignments?|lab|week|notebooks?|untitled|downloads?|attachments?|copy|done|completed?|my|cuda|gpu"
    r"|warplab|v|ver|version|draft|late|exercises?|kernels?|main|work|files?|folder|handouts?|in|inbox|mail|attempt|try"
    r"|your|name|here|and|by|of|ipynb|checkpoint|backup)\d{0,2}"
)
_GROUP = re.compile(r"\b(?:group|team|gruppe|groupe|grupo|gruppo|groep|equipo|[eé]quipe)(?![a-z]{2})", re.IGNORECASE)


class Kind(Enum):
    NAME = auto()  # or an id: the only kind that can say whose a file is
    NUMBER = auto()  # as likely a date or a counter as an id
    COUNTER = auto()
    DATE = auto()
    WORK = auto()  # of the assignment's name, or an exercise's
    FILLER = auto()  # such as "final"


@dataclass(frozen=True)
class Word:
    text: str  # folded
    kind: Kind


def folded(text: str) -> str:
    """Letters and digits alone, with no case and no accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold()))


def split_words(text: str) -> list[str]:
    return [word for part in re.split(r"[\W_]+", unicodedata.normalize("NFC", text)) if (word := folded(part))]


def stem_of(name: str) -> str:
    return _SUFFIXES.sub("", name.strip()).strip() or PurePosixPath(name).name


def without_copy_marks(label: str) -> str:
    """Without what a browser or a file manager adds to keep two files of one name apart."""
    while (shorter := _COPY_MARK.sub("", label).strip()) and shorter != label:
        label = shorter
    return label


def is_counter(word: str) -> bool:
    """Programs count copies with no leading zero."""
    return bool(re.fullmatch(r"[1-9]\d?", word))


def may_be_date(*numbers: str) -> bool:
    """Whether one number, or two in a row, could be the day on which a file was saved."""
    if len(numbers) == 1:
        return bool(_PACKED_DATE.fullmatch(numbers[0]))
    first, second = numbers
    parts = rf"{_YEAR}_(?:\d\d?|{_DAY_OF_YEAR})|(?:\d\d?|{_DAY_OF_YEAR})_{_YEAR}|\d\d?_\d\d?"
    return bool(re.fullmatch(parts, f"{first}_{second}") or (len(first) > 4 and may_be_date(first) and len(second) < 7))


def sounds_like_group(label: str) -> bool:
    return bool(_GROUP.search(label.replace("_", " ")))


def share_a_name(one: str, other: str) -> bool:
    """Whether two spellings have a name in common, as `jsmith` and `John Smith` do."""

    def within(first: str, second: str) -> bool:
        words = split_words(second)
        edges = [re.sub(r"\d+", "", word) for word in words]
        return any(
            word in words or (len(word) > 2 and any(edge.startswith(word) or edge.endswith(word) for edge in edges))
            for word in split_words(first)
            if len(word) > 1 and word.isalpha() and not _FILLER.fullmatch(word)
        )

    return folded(one) == folded(other) or within(one, other) or within(other, one)


class LabelReader:
    """Reads a label: a file's name without its suffix, a folder's name, or the name that a student wrote inside."""

    def __init__(self, work_names: Iterable[str]) -> None:
        patterns = []
        for name in sorted(filter(folded, work_names), key=len, reverse=True):
            pieces = re.findall(r"\d+|[^\W\d_]+", name)
            pattern = r"[\W_]*".join(f"0?{p.lstrip('0') or 0}(?!\\d)" if p.isdecimal() else p for p in pieces)
            # `adaweek09` holds `week-09`, but `shawn` does not hold `hw`.
            is_distinct = len(pieces) > 1 and len(folded(name)) > 4 and not name[0].isdecimal()
            patterns.append(pattern if is_distinct else rf"(?<![^\W_]){pattern}(?![^\W_])")
        self._work = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def words(self, label: str) -> list[Word]:
        bare = without_copy_marks(label)
        words: list[Word] = []
        for text, is_work in _pieces(self._work, bare):
            for piece, is_date in [(text, False)] if is_work else _pieces(_DATE, text):
                kind = Kind.WORK if is_work else Kind.DATE if is_date else None
                words += [Word(word, kind or _kind_of(word, bare)) for word in split_words(piece)]
        return words[:MAX_WORDS]

    def says_nothing(self, label: str) -> bool:
        return all(word.kind is not Kind.NAME for word in self.words(label))


def _pieces(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, bool]]:
    """The whole text in order, and whether each piece is a match."""
    end = 0
    for match in pattern.finditer(text):
        yield from ((text[end : match.start()], False), (match[0], True))
        end = match.end()
    yield text[end:], False


def _kind_of(word: str, label: str) -> Kind:
    if not word.isdecimal() or word == label:
        return Kind.FILLER if _FILLER.fullmatch(word) else Kind.NAME
    if len(word) < 3:
        return Kind.COUNTER
    if may_be_date(word):
        return Kind.DATE if len(word) == 4 else Kind.NUMBER
    # A mailbox can hold over a hundred attachments of one name.
    if len(word) == 3 and re.search(rf"[-( ]{word}(?!\d)", label):
        return Kind.NUMBER
    is_placed_like_id = f"({word})" in label or re.match(rf"{word}(?![\W_]*\d)", label)
    return Kind.NUMBER if re.fullmatch(_DAY_OF_YEAR, word) and not is_placed_like_id else Kind.NAME
