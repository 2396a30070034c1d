"""What comes along when code is pasted from slides, web pages or other notebooks."""

import re
import unicodedata

from warplab.compiler.source.lexer import code_lines

_LOOKALIKES = {
    "\u201c\u201d\u201e\u2033": '"',
    "\u2018\u2019\u2032": "'",
    "\u2010\u2011\u2012\u2013\u2014\u2212": "-",
    "\u00d7\u2217\u22c5\u00b7": "*",
    "\u00f7\u2215\u2044": "/",
    "\u2264": "<=",
    "\u2265": ">=",
    "\u2260": "!=",
    "\u2192": "->",
}

_WRAPPERS = {
    r"```": "``` marks code in Markdown, and is not C++. Delete this line.",
    r"%%?[a-z]": "this is a notebook's magic, and is not C++. Delete this line.",
    r"\d+[\s.:|]+(?:extern|__global__|__device__|#)": "line numbers were pasted with the code. Delete them.",
    r"[\w./\\-]+\.cu$": "the source is the code itself, not a file's name. Read the file: Path(name).read_text().",
}


def pasted_text(source: str, line: int | None) -> str | None:
    """The message for a line that holds something other than C++, if this one does."""
    if source.strip().isidentifier():
        return "the source is a single word. The code comes first, and then the name: cp.RawKernel(source, name)."
    code = code_lines(source)[line - 1] if line else ""
    wrapper = next((message for pattern, message in _WRAPPERS.items() if re.match(pattern, code.strip())), None)
    return wrapper or _lookalike(code)


def _lookalike(code: str) -> str | None:
    for column, character in enumerate(code, 1):
        plain = unicodedata.normalize("NFKC", character)
        plain = next((ascii_form for group, ascii_form in _LOOKALIKES.items() if character in group), plain)
        if character.isascii() or (character.isalnum() and not plain.isascii()):
            continue
        if character.isspace():
            remedy = "Replace it with an ordinary space."
        else:
            remedy = f"Type {plain} in its place." if plain.isascii() else "Delete it, or type the line again."
        name = unicodedata.name(character, "character").lower()
        return (
            f"column {column} holds a {name} (U+{ord(character):04X}), which is not C++. "
            f"Such characters come with text pasted from slides or web pages. {remedy}"
        )
    return None
