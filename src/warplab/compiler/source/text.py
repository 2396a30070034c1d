"""A source as text: one spelling of line ends, and the limits on what is compiled."""

from warplab.findings import Finding, KernelError

MAX_SOURCE_CHARACTERS = 200_000


def normalise(source: str) -> str:
    """Drop a byte-order mark and end every line with a line feed, so that editors make no difference."""
    return source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def check_text(source: str) -> None:
    """Refuse what the compiler should not be given at all."""
    if len(source) > MAX_SOURCE_CHARACTERS:
        message = (
            f"the source has {len(source):,} characters, and the limit is {MAX_SOURCE_CHARACTERS:,}. "
            "Keep only this kernel and what it calls, and pass tables of data as arrays."
        )
        raise KernelError([Finding("compile", "error", None, message, "source-too-long")])
    if "\0" in source:
        message = (
            "the source holds a NUL character, where the compiler would stop reading. Save a file as UTF-8, not "
            'UTF-16; in Python, write the source as a raw string, r"""...""", so that \\0 stays two characters.'
        )
        raise KernelError([Finding("compile", "error", line_at(source, source.index("\0")), message, "nul-character")])


def line_at(source: str, position: int) -> int:
    return source.count("\n", 0, position) + 1
