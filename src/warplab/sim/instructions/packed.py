"""Integer arithmetic on the two halves or four bytes of a register, as `__vadd2` and `__vabsdiffu4` use it."""

from collections.abc import Callable

import numpy as np

from warplab.sim.events import Array
from warplab.sim.instructions.compare import ORDERED
from warplab.sim.instructions.decoder import DTYPES, Builder, Decoder, Executor

_ARITHMETIC: dict[str, Callable[[Array, Array], Array]] = {
    "vadd": np.add,
    "vsub": np.subtract,
    "vmin": np.minimum,
    "vmax": np.maximum,
    "vabsdiff": lambda a, b: np.abs(a - b),
    "vavrg": lambda a, b: (a + b + (a + b >= 0)) >> 1,
}


def _lanewise(decoder: Decoder) -> Executor:
    name, count = decoder.opcode[:-1], int(decoder.opcode[-1])
    combine = ORDERED[decoder.choice(*ORDERED)] if name == "vset" else _ARITHMETIC[name]
    result_field, *_ = fields = [np.dtype(f"{DTYPES[each].kind}{4 // count}") for each in decoder.types]

    def run(a: Array, b: Array, addend: Array) -> Array:
        x, y = (
            np.ascontiguousarray(value).view(field).reshape(-1, count).astype(np.int64)
            for value, field in zip((a, b), fields[-2:], strict=True)
        )
        results = combine(x, y)
        if decoder.has("add"):
            return np.asarray(results.sum(axis=1) + addend).astype(np.uint32)
        if decoder.has("sat"):
            results = np.clip(results, np.iinfo(result_field).min, np.iinfo(result_field).max)
        return results.astype(result_field).view(np.uint32).ravel()

    return decoder.compute(run, "u32", "u32", "u32")


BUILDERS: dict[str, Builder] = {f"{name}{count}": _lanewise for name in (*_ARITHMETIC, "vset") for count in (2, 4)}
