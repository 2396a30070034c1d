"""What the reader typed into a launch's fields. A link can hold anything, so each is parsed and bounded here."""

import math
import re
from collections.abc import Mapping

from warplab.hardware import Dimensions
from warplab.inputs.errors import InputError
from warplab.inputs.toml_table import Table

Fields = Mapping[str, str]
"""Text by the field's name: `grid.x`, `block.y`, `shared`, and for an argument `value:n`, `length:x` or `fill:x`."""

AXES = "xyz"
MOST_THREADS = 1 << 20
_MOST_FIELDS = 200
_LONGEST_FIELD = 20_000
_WHOLE = re.compile(r"[+-]?(?:0[xX][0-9a-fA-F]{1,16}|[0-9]{1,20}|[0-9]{1,3}(?:,[0-9]{3}){1,6})")


class FieldError(InputError):
    def __init__(self, field: str, problem: str) -> None:
        kind, _, name = field.partition(":")
        named = {"value": name, "length": f"The length of {name}", "fill": f"The contents of {name}"}
        super().__init__(f"{named.get(kind, 'Shared memory' if field == 'shared' else field)}: {problem}")
        self.field = field


def read_fields(request: Table) -> dict[str, str]:
    """Those that are not blank."""
    table = request.table("fields")
    fields = {name: table.text(name, "").strip().replace("−", "-") for name in table.values}
    if len(fields) > _MOST_FIELDS or any(len(text) > _LONGEST_FIELD for text in fields.values()):
        raise InputError(f"A launch has at most {_MOST_FIELDS} fields, of {_LONGEST_FIELD:,} characters each.")
    return {name: text for name, text in fields.items() if text}


def whole_number(field: str, text: str, least: int, most: int) -> int:
    if not _WHOLE.fullmatch(text):
        raise FieldError(field, f"{text[:40]!r} is not a whole number.")
    number = int(text.replace(",", ""), 16 if "x" in text.lower() else 10)
    if not least <= number <= most:
        raise FieldError(field, f"{number:,} is not between {least:,} and {most:,}.")
    return number


def read_shape(fields: Fields, name: str, default: Dimensions) -> Dimensions:
    """The grid or the block. Whether a GPU would take it is left to the launch's own check, which explains more."""
    x, y, z = (
        whole_number(field, fields[field], 1, MOST_THREADS) if (field := f"{name}.{axis}") in fields else length
        for axis, length in zip(AXES, default, strict=True)
    )
    return x, y, z


def read_shared(fields: Fields, default: int) -> int:
    return whole_number("shared", fields["shared"], 0, 1 << 30) if "shared" in fields else default


def check_threads(grid: Dimensions, block: Dimensions) -> None:
    threads = math.prod(grid) * math.prod(block)
    if threads > MOST_THREADS:
        problem = f"this launch has {threads:,} threads, and the page runs up to {MOST_THREADS:,}. Make it smaller."
        raise FieldError("grid.x", problem)
