"""The guaranteed order of a function's GPU work. A card cannot tell that, so it comes from the stand-in everywhere."""

import functools
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

from warplab import standin
from warplab.figures.plots.orders import StreamOrder
from warplab.runtime.from_cupy import unit_of
from warplab.standin.current import current_device
from warplab.timing.fingerprint import global_names


def order(function: Callable[..., Any], *args: Any, **keywords: Any) -> StreamOrder:
    """Run `function(*args, **keywords)` on the simulator, and show which of its operations are sure to precede which.

    The report names any two that touch the same memory and that nothing orders. With a GPU too, nothing runs on the
    card, so the function should make its own arrays, streams and events, and keep them small.
    """
    if not callable(function):
        raise TypeError("timing.order takes the function itself, not its result: leave out the parentheses.")
    call = _Simulated().version_of(functools.partial(function, *args, **keywords), "an argument")
    with current_device().streams.logging() as queued, standin.cuda.Stream.null:
        call()
        return StreamOrder(queued.log())


class _Simulated:
    """Copies a notebook's functions, with the stand-in in place of CuPy and of its kernels."""

    def __init__(self) -> None:
        self._functions: dict[FunctionType, FunctionType] = {}
        self._module: str | None = None

    def version_of(self, value: Any, name: str) -> Any:
        if isinstance(value, ModuleType):
            return {"cupy": standin, "cupy.cuda": standin.cuda}.get(value.__name__, value)
        if isinstance(value, functools.partial):
            return functools.partial(
                self.version_of(value.func, name),
                *self.version_of(value.args, name),
                **self.version_of(value.keywords, name),
            )
        if type(value) in (list, tuple, dict):
            return self._container(value, name)
        if isinstance(value, FunctionType):
            self._module = self._module or value.__module__
            return self._function(value) if value.__module__ == self._module else value
        if type(value).__module__.partition(".")[0] != "cupy":
            return value
        if (kind := type(value).__name__) in ("RawKernel", "RawModule"):
            unit = unit_of(value)
            module = standin.RawModule(code=unit.source, options=unit.options, name_expressions=unit.name_expressions)
            return module.get_function(value.name) if kind == "RawKernel" else module
        raise TypeError(
            f"timing.order runs on the simulator, but {name} holds a {type(value).__name__} of the real GPU. "
            "Make arrays, streams and events inside the function."
        )

    def _container(self, value: Any, name: str) -> Any:
        items = list(value.values()) if isinstance(value, dict) else value
        copies = [self.version_of(item, name) for item in items]
        if all(copy is item for copy, item in zip(copies, items, strict=True)):
            return value  # the function may be meant to add to it
        return dict(zip(value, copies, strict=True)) if isinstance(value, dict) else type(value)(copies)

    def _function(self, function: FunctionType) -> FunctionType:
        if function in self._functions:
            return self._functions[function]
        namespace = dict(function.__globals__)
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = self._functions[function] = FunctionType(function.__code__, namespace, function.__name__, None, cells)
        copy.__defaults__ = self.version_of(function.__defaults__, "a default")
        copy.__kwdefaults__ = self.version_of(function.__kwdefaults__, "a default")
        for name in set(global_names(function.__code__)) & set(namespace):
            namespace[name] = self.version_of(namespace[name], f"`{name}`")
        for name, cell, original in zip(function.__code__.co_freevars, cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self.version_of(original.cell_contents, f"`{name}`")
        return copy
