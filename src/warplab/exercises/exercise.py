"""An exercise as plain data, which can be sent to a worker or written into a notebook."""

import functools
import json
import traceback
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from warplab.compiler.source.lexer import tokens
from warplab.exercises.case import Case
from warplab.inputs.errors import InputError

KINDS = {"write": "Write it", "complete": "Complete it", "debug": "Find the bug", "optimize": "Make it efficient"}
LaunchSettings = dict[str, Any]


@dataclass(frozen=True)
class Sample:
    """An answer that the author supplies to test the exercise. `fails` is empty for a right one."""

    why: str
    source: str
    fails: str = ""


@dataclass(frozen=True)
class Exercise:
    id: str
    title: str
    kind: str
    kernel: str
    statement: str
    starter: str
    reference: str  # the text of reference.py
    launches: list[LaunchSettings]
    hidden: list[LaunchSettings] = field(default_factory=list)
    timed: LaunchSettings | None = None
    solution: str = ""
    hints: list[str] = field(default_factory=list)
    explanation: str = ""
    chapter: int = 0
    classroom: bool = False
    samples: list[Sample] = field(default_factory=list)

    def public(self) -> "Exercise":
        """Only what a student may hold."""
        return replace(self, hidden=[], solution="", hints=[], explanation="", samples=[])

    def is_attempt(self, source: str) -> bool:
        """Whether this differs from the starter, and from nothing, by more than comments and spacing."""
        return code_tokens(source) not in ([], code_tokens(self.starter))

    def case(self, parameters: LaunchSettings, seed: int = 0) -> Case:
        """Build one launch. Its data depend on the seed and the parameters, never on the other launches."""
        try:
            rng = np.random.default_rng([seed, zlib.crc32(json.dumps(parameters, sort_keys=True).encode())])
            with np.errstate(all="ignore"):
                case = _case_function(self.reference)(rng, **parameters)
            if not isinstance(case, Case):
                raise TypeError("case() must return a Case")
            case.starting_values()
        except Exception as error:
            lines = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "reference.py"
            ]
            place = f"reference.py, line {lines[-1]}," if lines else "reference.py"
            raise InputError(
                f"{self.id}: {place} failed for the launch {describe(parameters)}: {type(error).__name__}: {error}"
            ) from None
        return case


def describe(parameters: LaunchSettings) -> str:
    return ", ".join(f"{name} = {value}" for name, value in parameters.items()) or "with no parameters"


def code_tokens(source: str) -> list[str]:
    return [token for token in tokens(source.lstrip("\ufeff")) if token != "\n"]


@functools.lru_cache(maxsize=128)
def _case_function(reference: str) -> Callable[..., Any]:
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(compile(reference, "reference.py", "exec"), namespace)
    if "case" not in namespace:
        raise NameError("it must define case(rng, ...)")
    function: Callable[..., Any] = namespace["case"]
    return function
