"""What Warplab has to say about a kernel."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

Kind = Literal[
    "compile",
    "argument",
    "launch",
    "out-of-bounds",
    "misaligned",
    "race",
    "uninitialized",
    "barrier",
    "shuffle",
    "arithmetic",
    "endless-loop",
    "limit",
    "assert",
    "memory",
    "stream",
    "host",
    "unsupported",
]
Severity = Literal["error", "warning"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Finding:
    """One mistake: the place, the fact and a next step. Lines count from 1.

    The message is for people. Programs read `code`, which names the cause within the kind, and `fields`, its facts.
    """

    kind: Kind
    severity: Severity
    line: int | None
    message: str
    code: str = field(default="", repr=False, compare=False)
    fields: Mapping[str, str | int] = field(default_factory=dict, repr=False, compare=False)

    def __str__(self) -> str:
        place = f"line {self.line}: " if self.line else ""
        return f"{self.severity} ({self.kind}): {place}{self.message}"


class KernelError(Exception):
    """A kernel could not run. `findings` says why."""

    def __init__(self, findings: Iterable[Finding], source: str = "") -> None:
        self.findings = list(findings)
        self.source = source
        super().__init__(self.findings, source)

    def __str__(self) -> str:
        return "\n".join(self._describe(finding) for finding in self.findings)

    def _describe(self, finding: Finding) -> str:
        lines = self.source.split("\n")
        if finding.line is None or not self.source or finding.line > len(lines):
            return str(finding)
        return f"{finding}\n  {finding.line:>3} | {lines[finding.line - 1].rstrip()}"

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback, which would only point into the library.
        return ["KernelError", *str(self).split("\n")]
