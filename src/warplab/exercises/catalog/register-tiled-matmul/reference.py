from warplab.exercises import Case, Output, floats


def case(rng, m, n, k):
    a, b = floats(rng, m, k), floats(rng, k, n)
    across, down = -(-n // 32), -(-m // 32)
    results = 32 * 32 * across * down
    return Case(
        grid=(across, down),
        block=64,
        args={"a": a, "b": b, "c": Output(a.astype(float) @ b, atol=1e-3), "M": m, "N": n, "K": k},
        budget={
            "global_loads": across * a.size + down * b.size,
            # Twice, so that finished results may pass through shared memory on their way out.
            "computed_stores": 2 * results,
            "local_stores": 3 * results,
        },
    )
