"""The executable in the reader's terms: the line that a stack stands on, and the variable at an address."""

import re
import subprocess
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from warplab.compiler.mangling import demangle
from warplab.compiler.nvcc.sources import SourceLocation, Sources
from warplab.compiler.nvcc.steps import run_tool
from warplab.compiler.source.lexer import code_only

_SHARED_LIBRARIES = 1 << 32  # the executable lies below this


class HostVariable(NamedTuple):
    address: int
    size: int
    name: str


class HostCode(ExitStack):
    def __init__(self, executable: Path, sources: Sources) -> None:
        super().__init__()
        self._executable, self._sources = executable, sources
        command = ["addr2line", "--addresses", "--inlines", "-e", str(executable)]
        pipe = subprocess.PIPE
        self._tool = self.enter_context(
            subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True, errors="replace")
        )
        self._place_of = cache(self._look_up)

    def innermost(self, frames: Iterable[int]) -> SourceLocation | None:
        return next(filter(None, (self._place_of(frame) for frame in frames if frame < _SHARED_LIBRARIES)), None)

    def mentions(self, place: SourceLocation | None, word: str) -> bool:
        return place is not None and word in self._sources.line(place.file, place.line)

    def discards_result(self, place: SourceLocation | None, function: str) -> bool:
        """Whether the call is a statement of its own. A library, such as Thrust, looks at what it is given."""
        if place is None:
            return False
        code = "\n".join(_code_lines(self._sources.text(place.file))[: place.line])
        calls = list(re.finditer(rf"\b{re.escape(function)}\w*\s*[(<]", code))
        if not calls or ";" in code[calls[-1].end() : code.rfind("\n") + 1]:
            return False
        return bool(re.search(r"(?:[;{}):]|\belse|\bdo|#.*)\s*\Z", code[: calls[-1].start()][-400:]))

    def variable_at(self, address: int) -> HostVariable | None:
        """A global or static one."""
        variables = self._variables if address < _SHARED_LIBRARIES else []
        return next((each for each in variables if 0 <= address - each.address < each.size), None)

    @cached_property
    def _variables(self) -> list[HostVariable]:
        symbols = re.findall(r"(?m)^(\w+) (\w+) [bBdDrR] (\S+)", run_tool(["nm", "--print-size", self._executable]))
        return [HostVariable(int(address, 16), int(size, 16), demangle(name)) for address, size, name in symbols]

    def _look_up(self, address: int) -> SourceLocation | None:
        assert self._tool.stdin and self._tool.stdout
        # An answer has a line for each inlined call, so a second question marks its end.
        print(f"{address:#x}\n0", file=self._tool.stdin, flush=True)
        places = []
        while not re.fullmatch(r"0x0+\n|", line := self._tool.stdout.readline()):
            if found := re.match(r"(.*):(\d+)", line):
                places.append(self._sources.place(found[1], int(found[2])))
        self._tool.stdout.readline()
        return next(filter(None, places), None)


@lru_cache(maxsize=8)
def _code_lines(text: str) -> list[str]:
    return code_only(text).split("\n")
