"""Comparisons and selection."""

from collections.abc import Callable

import numpy as np

from warplab.ptx.program import Register
from warplab.sim.events import Array
from warplab.sim.instructions.decoder import DTYPES, Builder, Decoder, Executor, Reader
from warplab.sim.instructions.float_formats import decoded, encoded, float_source, halves_of, is_subnormal, paired
from warplab.sim.instructions.rounding import NO_ERROR
from warplab.sim.registers import Registers

Test = Callable[[Array, Array], Array]

ORDERED: dict[str, Test] = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}
_FOR_INTEGERS = ORDERED | {"lo": np.less, "ls": np.less_equal, "hi": np.greater, "hs": np.greater_equal}
# Against NaN the plain tests are all false, and those that end in "u" are all true.
_FOR_FLOATS: dict[str, Test] = ORDERED | {
    "ne": lambda a, b: (a < b) | (a > b),
    "equ": lambda a, b: ~((a < b) | (a > b)),
    "neu": np.not_equal,
    "ltu": lambda a, b: ~(a >= b),
    "leu": lambda a, b: ~(a > b),
    "gtu": lambda a, b: ~(a <= b),
    "geu": lambda a, b: ~(a < b),
    "num": lambda a, b: ~(np.isnan(a) | np.isnan(b)),
    "nan": lambda a, b: np.isnan(a) | np.isnan(b),
}
_LOGIC: dict[str, Test] = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor}


def _comparison(decoder: Decoder) -> Callable[[Registers], list[Array]]:
    """One truth for each half of a pair; otherwise the truth, and its opposite if a second result wants it."""
    tests = _FOR_FLOATS if decoder.is_float else _FOR_INTEGERS
    test, single = tests[decoder.choice(*tests)], decoder.type.removesuffix("x2")
    first, second = float_source(decoder, 1), float_source(decoder, 2)
    logic = _LOGIC.get(decoder.choice(*_LOGIC))
    other: Reader | None = decoder.source(3, "pred") if logic else None
    wants_opposite, flush = len(decoder.members(0)) > 1, decoder.has("ftz")

    def test_halves(a: Array, b: Array) -> Array:
        return test(decoded(a, single, flush), decoded(b, single, flush))

    def compare(registers: Registers) -> list[Array]:
        a, b = first(registers), second(registers)
        if single != decoder.type:
            truths = list(map(test_halves, halves_of(a, single), halves_of(b, single)))
        else:
            truth = test_halves(a, b) if single in ("f16", "bf16") else test(a, b)
            truths = [truth, ~truth] if wants_opposite else [truth]
        return [logic(truth, other(registers)) for truth in truths] if logic and other else truths

    return compare


def _set_predicate(decoder: Decoder) -> Executor:
    compare, results = _comparison(decoder), decoder.members(0)

    def run(registers: Registers) -> None:
        for result, truth in zip(results, compare(registers), strict=False):
            if isinstance(result, Register):
                registers[result.number] = truth

    return run


def _set_number(decoder: Decoder) -> Executor:
    """True is 1.0 in a float, and all ones in an integer."""
    compare, result, target = _comparison(decoder), decoder.register(0).number, decoder.types[0]
    is_pair = decoder.type.endswith("x2")
    if target.startswith(("f", "bf")):
        true = encoded((np.ones(1), NO_ERROR), target.removesuffix("x2"), "rn")
    else:
        true = ~np.zeros(1, np.uint16 if is_pair else DTYPES[target])

    def run(registers: Registers) -> None:
        numbers = [true * truth for truth in compare(registers)]
        registers[result] = paired(*numbers) if is_pair else numbers[0]

    return run


def choose(a: Array, b: Array, truth: Array) -> Array:
    return np.where(truth, a, b)


def _select_by_predicate(decoder: Decoder) -> Executor:
    return decoder.compute(choose, decoder.type, decoder.type, "pred")


def _select_by_sign(decoder: Decoder) -> Executor:
    sources = [decoder.source(1, decoder.types[0]), decoder.source(2, decoder.types[0]), float_source(decoder, 3)]
    return decoder.assign(lambda a, b, sign: choose(a, b, sign >= 0), sources)


def _test_class(decoder: Decoder) -> Executor:
    tests: dict[str, Callable[[Array], Array]] = {
        "finite": np.isfinite,
        "infinite": np.isinf,
        "number": lambda a: ~np.isnan(a),
        "notanumber": np.isnan,
        "normal": lambda a: np.isfinite(a) & ~is_subnormal(a, decoder.type),
        "subnormal": lambda a: is_subnormal(a, decoder.type),
    }
    return decoder.compute(tests[decoder.modifiers[0]])


BUILDERS: dict[str, Builder] = {
    "setp": _set_predicate,
    "set": _set_number,
    "selp": _select_by_predicate,
    "slct": _select_by_sign,
    "testp": _test_class,
}
