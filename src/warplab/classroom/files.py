"""Lists the files of a folder or a zip, and reads them within bounds. Nothing is unpacked to disk."""

import contextlib
import io
import lzma
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

from warplab.inputs.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
MAX_FILES = 200_000
MAX_DEPTH = 20
# Past this much, a zip's members must be no more than USUAL_RATIO times their packed size.
FREELY_UNPACKED_BYTES = 128 * 2**20
USUAL_RATIO = 100

_LITTER = re.compile(
    r"__MACOSX|__pycache__|venv|Thumbs\.db|desktop\.ini|Icon\r|\..*|~\$.*|.*~|.*Zone\.Identifier",
    re.IGNORECASE | re.DOTALL,
)
_CHECKPOINT = re.compile(r"-checkpoint(?=\.\w+$)")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)


class Unreadable(Exception):
    """The message completes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # within the submissions
    read: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        return self.path.suffix.strip().lower()


def list_files(source: Path, skip: Path | None = None) -> list[File]:
    """The files of a folder, of a zip, or the one file that is named; without litter, and without the folder `skip`."""
    if source.is_dir():
        return _tidied(_walk(source, source, skip and skip.resolve()))
    if not source.is_file():
        raise InputError(f"there is no folder or zip {source}.")
    if re.search(r"\.(tar(\.\w+)?|tgz|7z|rar)$", source.name, re.IGNORECASE):
        raise InputError(f"{source} is not a zip. Unpack it, and name the folder.")
    if source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source):
        return [File(PurePosixPath(_printable(source.name)), partial(_read_file, source.resolve()))]
    try:
        return _members(source, source.stat().st_size, PurePosixPath())
    except Unreadable as error:
        raise InputError(f"{source} {error}.") from None


def unzip(file: File) -> list[File]:
    """The members of a zip that is among the submissions."""
    data = file.read()
    return _members(io.BytesIO(data), len(data), file.path)


def _walk(folder: Path, root: Path, skip: Path | None) -> Iterator[File]:
    for path in folder.iterdir():
        if _LITTER.fullmatch(path.name) or (skip and path.name == skip.name and path.resolve() == skip):
            continue
        name = PurePosixPath(_printable(path.relative_to(root).as_posix()))
        if path.is_symlink() or not path.is_dir():
            yield File(name, partial(_read_file, path))
            continue
        try:
            inside = list(_walk(path, root, skip))
        except OSError as error:
            inside = [File(name, partial(_refuse, f"cannot be opened: {error.strerror}"))]
        yield from inside or [_empty(name)]


def _empty(folder: PurePosixPath) -> File:
    """An empty folder may be all that a student handed in, and they must still have a row."""
    return File(folder / "(empty folder)", partial(_refuse, "holds no file"))


def _tidied(files: Iterable[File]) -> list[File]:
    """In order, and without checkpoints beside their notebooks. A lone checkpoint was handed in, so it stays."""
    files = sorted(files, key=lambda file: file.path)
    paths = {str(file.path) for file in files}
    litter = {path for path in paths if _CHECKPOINT.search(path) and _CHECKPOINT.sub("", path) in paths}
    return [file for file in files if str(file.path) not in litter]


def _read_file(path: Path) -> bytes:
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("is a link or a device, which the grader does not follow")
        _check_size(status.st_size)
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}") from None


def _members(source: Path | io.BytesIO, size: int, inside: PurePosixPath) -> list[File]:
    try:
        archive = zipfile.ZipFile(source)
    except _ZIP_ERRORS:
        raise Unreadable("is a damaged zip, or no zip at all") from None
    entries = archive.infolist()
    if len(entries) > MAX_FILES or sum(entry.compress_size for entry in entries) > size:
        raise Unreadable("lists more files than a zip of its size should hold")
    wary = sum(entry.file_size for entry in entries if entry.file_size <= MAX_FILE_BYTES) > FREELY_UNPACKED_BYTES
    files, folders = [], set()
    for entry in entries:
        name = _member_name(entry).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        kept = list(takewhile(lambda part: not _LITTER.fullmatch(part), parts))
        path = inside.joinpath(*kept[:MAX_DEPTH])
        if kept and kept == parts and not name.endswith("/"):
            files.append(File(path, partial(_read_member, archive, entry, wary)))
        elif kept:
            folders.add(path)
    filled = {parent for path in (*folders, *(file.path for file in files)) for parent in path.parents}
    return _tidied([*files, *map(_empty, folders - filled)])


def _read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, wary: bool) -> bytes:
    _check_size(entry.file_size)
    if wary and entry.file_size > USUAL_RATIO * entry.compress_size:
        raise Unreadable(f"unpacks to more than {USUAL_RATIO} times its size")
    if entry.flag_bits & 1:
        raise Unreadable("needs a password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile bounds the output of no other method.
        raise Unreadable("is packed by an unusual method: unzip it yourself")
    try:
        with archive.open(entry) as member:
            return member.read(entry.file_size + 1)
    except _ZIP_ERRORS:
        raise Unreadable("is damaged in its zip") from None


def _member_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:
        # macOS writes UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return _printable(name)


def _printable(name: str) -> str:
    try:
        name.encode()
    except UnicodeError:
        name = os.fsencode(name).decode("cp1252", errors="replace")
    return re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", name))


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(f"has {size >> 20:,} MB, and the limit is {MAX_FILE_BYTES >> 20}")


def _refuse(reason: str) -> bytes:
    raise Unreadable(reason)
