"""The reader's own files, as against the toolkit's and the system's."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from warplab.findings import Finding
from warplab.inputs.text_files import read_text

_OF_THE_SYSTEM = re.compile(r"^/usr/(?:local/)?(?:include|lib)/|/include/c\+\+/|/lib/gcc/")


@dataclass(frozen=True)
class SourceLocation:
    file: str  # as it is shown to the reader
    line: int

    def seen_from(self, other: "SourceLocation | None") -> str:
        return f"line {self.line}" + f" of {self.file}" * (other is None or other.file != self.file)


@dataclass(frozen=True)
class FileFinding(Finding):
    """A finding in a program, which may have several files."""

    file: str | None = None

    @classmethod
    def at(cls, place: SourceLocation | None, finding: Finding) -> "FileFinding":
        line, file = (place.line, place.file) if place else (None, None)
        return cls(finding.kind, finding.severity, line, finding.message, finding.code, finding.fields, file)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: " * bool(self.line) + f"{self.severity} ({self.kind}): {self.message}"


class Sources:
    """`given` has the text of each file to compile, by its name. A notebook's cell is on no disk."""

    def __init__(self, given: Mapping[str, str], foreign_folders: Iterable[Path] = ()) -> None:
        self.given = dict(given)
        self._texts = dict(given)
        self._names: dict[str, str | None] = {os.path.abspath(name): name for name in given}
        self._foreign = [folder.resolve() for folder in foreign_folders]

    def name_of(self, path: str) -> str | None:
        """None for a file that is not the reader's."""
        path = os.path.abspath(path)
        if path not in self._names:
            real = Path(path).resolve()
            foreign = _OF_THE_SYSTEM.search(str(real)) or any(map(real.is_relative_to, self._foreign))
            shown = os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else path
            self._names[path] = shown if real.is_file() and not foreign else None
        return self._names[path]

    def place(self, path: str, line: int) -> SourceLocation | None:
        name = self.name_of(path)
        return SourceLocation(name, line) if name and line else None

    def text(self, name: str) -> str:
        if name not in self._texts:
            self._texts[name] = read_text(Path(name))
        return self._texts[name]

    def line(self, file: str, line: int) -> str:
        return "".join(self.text(file).split("\n")[line - 1 : line]).rstrip()
