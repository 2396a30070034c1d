"""The runtime's functions by name. Each takes the context, then the call's arguments as whole numbers."""

import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar

from warplab.programs.context import Context

Int32 = Annotated[int, 32]  # the rest of its word is garbage
Handler = TypeVar("Handler", bound=Callable[..., Any])

CALLS: dict[str, Callable[[Context, Sequence[int]], int | None]] = {}
"""Each gives the status, or None for success."""


def serves(*names: str) -> Callable[[Handler], Handler]:
    def register(function: Handler) -> Handler:
        narrow = [each.annotation == Int32 for each in inspect.signature(function).parameters.values()][1:]

        def serve(context: Context, words: Sequence[int]) -> Any:
            pairs = zip(words, narrow, strict=False)
            return function(context, *((word + 2**31) % 2**32 - 2**31 if is_int else word for word, is_int in pairs))

        CALLS.update(dict.fromkeys(names, serve))
        return function

    return register
