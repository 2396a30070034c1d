"""Our own C headers, which an answer may include in place of the host's. CuPy has none, so no other source may."""

import re
from functools import cache
from pathlib import Path

from warplab.compiler.source.lexer import code_only

INCLUDE_FOLDER = Path(__file__).parent.parent / "include"
# On no search path: CUDA's headers ask whether these names exist, and would take ours for the host's.
STANDARD_FOLDER = INCLUDE_FOLDER / "standard"
STANDARD_HEADERS = tuple(
    name for stem in ("stdio", "math", "float", "limits", "stdint") for name in (f"{stem}.h", f"c{stem}")
)


def implicit_constants(source: str) -> str:
    """Definitions of the constants, such as FLT_MAX, that the source uses and does not declare itself."""
    code, values = code_only(source), _constants()
    return "".join(
        f"#ifndef {name}\n#define {name} {values[name]}\n#endif\n"
        for name in sorted(values.keys() & set(re.findall(r"\w+", code)))
        if not re.search(rf"(?:\bdefine|\b(?:float|double|int|long|short|unsigned|auto|const))\s+{name}\b", code)
        and not re.search(rf"\b{name}\s*(?:=(?!=)|[({{])", code)
    )


@cache
def _constants() -> dict[str, str]:
    text = "".join((STANDARD_FOLDER / name).read_text(encoding="utf-8") for name in ("math.h", "float.h", "limits.h"))
    return dict(re.findall(r"^#define (\w+) (.+)", text, re.MULTILINE))
