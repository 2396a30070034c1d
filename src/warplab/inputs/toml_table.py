"""Checks the values of a TOML file as they are read."""

import math
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from warplab.english import suggestion
from warplab.inputs.errors import InputError
from warplab.inputs.text_files import read_text

_REQUIRED: Any = object()


class Table:
    """A TOML table whose getters check each value, and name the file and the key of a bad one."""

    def __init__(self, values: dict[str, Any], place: str) -> None:
        self.values = values
        self.place = place

    @classmethod
    def read(cls, path: Path) -> "Table":
        text = read_text(path)
        try:
            return cls(tomllib.loads(text), str(path))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML: {error}{_show_line(text, str(error))}") from None

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self.place}: `{key}` {problem}")

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                advice = suggestion(key, keys) or f" The keys are {', '.join(keys)}."
                raise self.error(key, f"is not a key here.{advice}")

    def require_format(self, newest: int) -> None:
        version = self.integer("format", 1, minimum=1)
        if version > newest:
            raise self.error("format", f"is {version}, but this Warplab reads up to {newest}. Upgrade Warplab.")

    def text(self, key: str, default: str = _REQUIRED, choices: Collection[str] = ()) -> str:
        value: str = self._get(key, default, (str,), "text in quotes")
        if default is _REQUIRED and not value.strip():
            raise self.error(key, "is empty.")
        if choices and value not in choices:
            raise self.error(key, f"must be one of {', '.join(choices)}, not {value!r}.")
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self._get(key, default, (bool,), "true or false"))

    def integer(self, key: str, default: int = _REQUIRED, minimum: int = 0) -> int:
        value: int = self._get(key, default, (int,), "a whole number")
        if key in self.values and value < minimum:
            raise self.error(key, f"must be at least {minimum}, not {value}.")
        return value

    def number(self, key: str, default: float = _REQUIRED) -> float:
        value = self._get(key, default, (int, float), "a number")
        if not math.isfinite(value) or value < 0:
            raise self.error(key, f"must be a number from 0 up, not {value}.")
        return float(value)

    def texts(self, key: str) -> list[str]:
        values: list[str] = self._get(key, [], (list,), "a list of texts")
        if not all(isinstance(value, str) for value in values):
            raise self.error(key, "must be a list of texts.")
        return values

    def table(self, key: str) -> "Table":
        return Table(self._get(key, {}, (dict,), "a table, such as { name = 1 }"), f"{self.place}, in `{key}`")

    def tables(self, key: str) -> list["Table"]:
        wanted = f"a list of tables: [[{key}]] sections, or [{{ ... }}, {{ ... }}]"
        values = self._get(key, [], (list,), wanted)
        if not all(isinstance(value, dict) for value in values):
            raise self.error(key, f"must be {wanted}.")
        return [Table(value, f"{self.place}, {key} {number}") for number, value in enumerate(values, 1)]

    def _get(self, key: str, default: Any, types: tuple[type, ...], wanted: str) -> Any:
        if key not in self.values:
            if default is _REQUIRED:
                raise self.error(key, "is missing.")
            return default
        value = self.values[key]
        if type(value) not in types:
            found = "" if isinstance(value, dict | list) else f", not {value!r}"
            raise self.error(key, f"must be {wanted}{found}.")
        return value


def _show_line(text: str, message: str) -> str:
    number = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(number[1]) - 1] if number else text.rstrip().rpartition("\n")[2]
    shown = f"\n    {line.strip()}"
    if re.search("[“”‘’„]", line):
        return shown + '\nUse straight quotes ("), not curly ones.'
    if re.search("[\u00a0\u200b]", line):
        return shown + "\nThe line holds a no-break or zero-width space. Type it again."
    if "\\" in line:
        return shown + "\nWrite a path with forward slashes."
    if re.search(r"=\s*\d+,\d", line):
        return shown + "\nWrite a decimal with a point, as in 2.5."
    return shown
