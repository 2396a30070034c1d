"""Text as any editor may have saved it."""

import codecs
from pathlib import Path

from warplab.inputs.errors import InputError

# Left to choose among all encodings, chardet misreads small rosters.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def decode(data: bytes) -> str:
    """With no byte-order mark, and with plain line ends."""
    data = data.removeprefix(codecs.BOM_UTF8)  # an editor may keep the mark and change the encoding
    return plain_lines(data.decode(encoding_of(data), errors="replace"))


def encoding_of(data: bytes) -> str:
    import chardet  # slow to import, and most programs read no file

    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"] or "utf-8"


def plain_lines(text: str) -> str:
    for line_end in ("\r\r\n", "\r\n", "\r"):  # the first is a file converted twice
        text = text.replace(line_end, "\n")
    return text.lstrip("\ufeff").rstrip("\x1a")


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
