from warplab.exercises import Case, Output, floats, sectors


def case(rng, rows, cols, grid, block):
    matrix, factors = floats(rng, rows, cols), floats(rng, rows)
    args = {"matrix": Output(matrix * factors[:, None], initial=matrix), "factors": factors, "rows": rows, "cols": cols}
    budget = {"global_load_sectors": 3 * sectors(matrix) + 3 * rows}
    # A thread may take a whole row or a whole column: which of the two is for the budget to judge.
    return Case(grid=grid, block=block, args=args, budget=budget, thread_work=4 * max(rows, cols) + 32)
