import numpy as np

from warplab.exercises import Case, Output, blocks, floats


def case(rng, n, low):
    x = floats(rng, n, low=low, high=low + 8)
    starts = np.arange(0, n, 128)
    expected = np.maximum.reduceat(x, starts) - np.minimum.reduceat(x, starts)
    args = {"x": x, "range": Output(expected), "n": n}
    # The solution's two trees are so much work that, beside it, one thread could read the whole block and pass.
    return Case(grid=blocks(n, 128), block=128, args=args, thread_work=120)
