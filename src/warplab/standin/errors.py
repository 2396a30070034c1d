"""How the stand-in refuses."""

from typing import Any, NoReturn


class NotSimulated(AttributeError, NotImplementedError):
    """CuPy may have this, but the stand-in does not. It is an AttributeError so that `hasattr` still works."""


class OutOfMemoryError(MemoryError):
    """An allocation would take a pool past its limit."""


def lacking(name: str) -> NoReturn:
    raise NotSimulated(
        f"There is no GPU here, and Warplab's stand-in for CuPy has no `{name}`. "
        "Check the spelling, or run this on a GPU."
    )


def needs_card(what: str) -> NoReturn:
    raise NotSimulated(
        f"Only a real GPU can give {what}, and there is none here. "
        "The book asks for such things inside a function given to `timing.run`, which then shows a recording."
    )


class Partial:
    """A class that has only some of the attributes of CuPy's class of the same name."""

    def __getattr__(self, name: str) -> Any:
        lacking(f"{type(self).__name__}.{name}")
