"""Two numbers in one, so that pairs can be sorted and compared as arrays."""

import numpy as np

from warplab.sim.events import Array


def sort_key(high: Array, low: Array, low_bits: int = 32) -> Array:
    """Always of 64 bits: NumPy's own indices have only 32 in a browser, where a shift would lose them in silence."""
    keys = np.left_shift(high, low_bits, dtype=np.int64)
    keys += low
    return keys
