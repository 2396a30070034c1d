"""An array's length as a formula, such as `rows * cols` or `n + 1`, so that it follows the launch's numbers."""

import math
import re
from collections.abc import Mapping

from warplab.page.fields import FieldError, whole_number

MOST_ELEMENTS = 1 << 22
_LONGEST_FORMULA = 200


def shape_of(field: str, formula: str, numbers: Mapping[str, int]) -> tuple[int, ...]:
    """A plain product of names is a matrix, and anything else a flat array. Division rounds up."""
    if len(formula) > _LONGEST_FORMULA:
        raise FieldError(field, f"a length takes at most {_LONGEST_FORMULA} characters.")
    formula = formula.replace("×", "*")

    def value(word: str) -> int:
        word = word.strip()
        if word[:1].isdecimal():
            return whole_number(field, word, 0, 1 << 62)
        if word not in numbers:
            known = ", ".join(numbers)
            raise FieldError(field, f"write a number, or a formula with + - * / of these names: {known}.")
        return numbers[word]

    length = 0
    terms = re.split(r"([+-])", f"+{formula}")[1:]
    for sign, term in zip(terms[::2], terms[1::2], strict=True):
        product, factors = 1, re.split(r"([*/])", f"*{term}")[1:]
        for operator, factor in zip(factors[::2], map(value, factors[1::2]), strict=True):
            if operator == "/" and factor == 0:
                raise FieldError(field, "it divides by zero.")
            product = product * factor if operator == "*" else -(-product // factor)
        length += product if sign == "+" else -product
    if not 0 <= length <= MOST_ELEMENTS:
        raise FieldError(field, f"it comes to {length:,} elements, and the page takes 0 to {MOST_ELEMENTS:,}.")
    factors_only = [] if re.search(r"[-+/]", formula) else [value(word) for word in formula.split("*")]
    return tuple(factors_only) if 2 <= len(factors_only) <= 3 and min(factors_only) > 1 else (length,)


def fit(reach: int, numbers: Mapping[str, int], reach_with_more: Mapping[str, int], blocks: int) -> str:
    """The formula for an array of which a kernel reached this many elements.

    `reach_with_more` has the reach when one of `numbers` was doubled, or was raised from 0 to 1.
    """
    factors: list[str] = []
    added: list[str] = []
    for name, further in reach_with_more.items():
        if numbers[name] and further >= 1.6 * reach:
            factors += [name] * (2 if further >= 3.2 * reach else 1)
        elif further - reach == max(numbers[name], 1):
            added.append(name)
    reach -= sum(numbers[name] for name in added)
    product = math.prod(numbers[name] for name in factors)
    times, rest = divmod(reach, product)
    if not factors:
        terms = [str(reach)]
    elif reach == blocks < product:
        terms = ["blocks"]
    elif 2 * reach <= product:
        terms = [f"{' * '.join(factors)} / {product // max(reach, 1)}"]
    else:
        if 2 * rest > product:  # the last few elements are left alone
            times, rest = times + 1, 0
        terms = [" * ".join([*factors, *[str(times)] * (times > 1)]), *[str(rest)] * (rest > 0)]
    return " + ".join([*terms, *added])
