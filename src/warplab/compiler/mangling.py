"""The reader's names in C++ symbols, which every compiler here mangles by the Itanium ABI."""

import re
from collections.abc import Iterable

_NAME = re.compile(r"L?(\d+)")  # its length. `L` marks one that is `static`.


def demangle(symbol: str) -> str:
    """A variable's or function's own name, without its scope or types. Any other symbol comes back as it is.

    `_Z4tidyf` is tidy, `_ZN6filter7weightsE` is weights, and `_ZZ9transposeE4tile` is tile.
    """
    if symbol.startswith("_ZZ"):
        return _name_in_function(symbol)
    start = re.match(r"_Z(NK?)?", symbol)
    name, position = symbol, start.end() if start else len(symbol)
    while start and (length := _NAME.match(symbol, position)):
        position = length.end() + int(length[1])
        name = symbol[length.end() : position]
        if not start[1]:  # outside a scope, the next name is a parameter's type
            break
    return name


def _name_in_function(symbol: str) -> str:
    """Read from the end, since the function's types come first. A number may follow, to tell namesakes apart."""
    for ending in reversed(list(re.finditer(r"(?=E(\d+)(\w+)$)", symbol))):
        length, rest = int(ending[1]), ending[2]
        if len(rest) >= length and re.fullmatch(r"(?:_+\d+_?)?", rest[length:]):
            return rest[:length]
    return symbol


def symbols_of_static(name: str, function: str, symbols: Iterable[str]) -> list[str]:
    """The symbols that a function's variable of this name may have, in the order of their declarations."""
    scope = function.removeprefix("_Z") if function.startswith("_Z") else f"{len(function)}{function}"
    named = sorted(symbol for symbol in symbols if symbol.startswith("_ZZ") and demangle(symbol) == name)
    # The symbols of a static function and of its variables are not spelled alike.
    return [symbol for symbol in named if symbol.startswith(f"_ZZ{scope}E")] or named
