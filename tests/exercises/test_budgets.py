"""No traffic escapes a budget by being an atomic, and a register tile is in registers."""

from dataclasses import replace

import pytest

from warplab.exercises import bundle
from warplab.exercises.checker import Checker
from warplab.exercises.display import to_text
from warplab.exercises.exercise import Exercise
from warplab.exercises.folder import find

from .answers import READ, ROWS, TILE, WRITE, answer

TRANSPOSE = replace(find("transpose"), launches=[{"rows": 32, "cols": 64}])
SQUARE = f"{TILE} __shared__ float s[32][32];"
DODGES = {
    "global_store_sectors": f"{TILE} {ROWS} atomicExch(out + (c + x) * rows + r + y, in[(r + y) * cols + c + x]);",
    "global_load_sectors": f"{TILE} {ROWS} out[(c + y) * rows + r + x] = "
    "atomicAdd((float*)in + (r + x) * cols + c + y, 0);",
    "shared_bank_conflicts": f"{SQUARE} {READ} __syncthreads(); {WRITE.replace('s[x][y]', 'atomicAdd(&s[x][y], 0)')}",
}


def as_format_1(exercise):
    data = bundle.to_json(exercise.public())
    del data["exercise"]["yardsticks"]
    return bundle.from_json({**data, "format": 1})


HELD = {"with the solution": lambda exercise: exercise, "packed": Exercise.public, "in format 1": as_format_1}


@pytest.mark.parametrize("held", HELD)
@pytest.mark.parametrize("key", DODGES)
def test_an_atomic_is_traffic(key, held):
    verdict = Checker(HELD[held](TRANSPOSE)).check(answer("transpose", DODGES[key]))
    assert verdict.status == "not efficient" and key in verdict.reasons, to_text(verdict)
    assert "Atomics make up" in to_text(verdict)


def total_exercise(budget):
    """An instructor's own, whose solution makes an atomic for each warp."""
    return Exercise(
        id="total",
        title="Total",
        kind="write",
        kernel="total",
        statement="Add x to sum[0].",
        starter="",
        launches=[{}],
        reference=f"""from warplab.exercises import *
def case(rng):
    x = integers(rng, 64)
    return Case(grid=1, block=64, args={{"x": x, "sum": Output(x.sum(), initial=0)}}, budget={budget})""",
        solution="""extern "C" __global__ void total(const int* x, int* sum) {
            int v = x[threadIdx.x];
            for (int k = 16; k; k /= 2) v += __shfl_down_sync(~0u, v, k);
            if (threadIdx.x % 32 == 0) atomicAdd(sum, v);
        }""",
    )


EACH_THREAD = 'extern "C" __global__ void total(const int* x, int* sum) { atomicAdd(sum, x[threadIdx.x]); }'


@pytest.mark.parametrize("held", HELD)
def test_a_budget_that_left_out_the_solutions_atomics_still_passes_it(held):
    exercise = total_exercise({"global_sectors": 8, "global_stores": 0})
    assert Checker(HELD[held](exercise)).check(exercise.solution).passed


def test_more_atomics_than_the_solutions_are_charged():
    [cost] = Checker(total_exercise({"global_stores": 0}).public()).check(EACH_THREAD).efficient.costs
    assert (cost.used, cost.by_atomics, cost.budget) == (64, 64, 2)


@pytest.mark.parametrize("budget", [{"global_load_sectors": 8}, {"global_stores": 0, "global_atomics": 64}])
def test_an_atomic_is_no_read_if_its_result_is_dropped_and_is_never_charged_twice(budget):
    assert Checker(total_exercise(budget)).check(EACH_THREAD).passed


@pytest.mark.parametrize(
    ("compiler", "share", "passes"), [("clang", 0.9, True), ("clang", 0.5, False), ("nvrtc", 0.9, False)]
)
def test_a_count_that_follows_the_compiler_is_taken_from_the_solution_under_clang(monkeypatch, compiler, share, passes):
    monkeypatch.setenv("WARPLAB_COMPILER", compiler)
    roomy = total_exercise({"instructions": 1000})
    [cost] = Checker(roomy).check(roomy.solution).efficient.costs
    tight = total_exercise({"instructions": share * cost.used})
    assert Checker(tight).check(tight.solution).passed == passes


MATMUL = replace(find("register-tiled-matmul"), launches=[{"m": 32, "n": 32, "k": 9}])
SUMS = "float sums[PATCH][PATCH] = {};"
STORE = "c[(top + row + i) * N + left + col + j] = sums[i][j];"
ZERO = "for (int p = 0; p < 16; ++p) sums[p / 4][p % 4] = 0;"
IN_SHARED = [SUMS, f"__shared__ float all[64][4][4]; auto& sums = all[threadIdx.x]; {ZERO}"]
OUT_OF_REGISTERS = {
    "shared": ("computed_stores", IN_SHARED),
    "local": ("local_stores", ["sums[i][j]", "sums[(i + threadIdx.x) % 4][j]"]),
    "global, by atomics": (
        "computed_stores",
        [
            *(SUMS, f"auto sums = (float(*)[32])(c + row * N + col); {ZERO}"),
            *(
                "sums[i][j] += a_tile[k][row + i] * b_tile[k][col + j];",
                "atomicAdd(&sums[i][j], a_tile[k][row + i] * b_tile[k][col + j]);",
            ),
            *(STORE, ";"),
        ],
    ),
}


def edited(edits):
    source = MATMUL.solution
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return Checker(MATMUL).check(source)


@pytest.mark.parametrize("place", OUT_OF_REGISTERS)
def test_a_register_tile_may_not_be_kept_in_memory(place):
    key, edits = OUT_OF_REGISTERS[place]
    verdict = edited(edits)
    assert verdict.status == "not efficient" and key in verdict.reasons, to_text(verdict)
    assert "Keep each sum in a variable" in to_text(verdict)


def test_finished_results_may_leave_through_shared_memory():
    staged = """out[row + i][col + j] = sums[i][j];
        __syncthreads();
        for (int p = threadIdx.x; p < 1024; p += 64) c[p] = out[p / 32][p % 32];"""
    verdict = edited([SUMS, f"{SUMS} __shared__ float out[32][33];", STORE, staged])
    assert verdict.passed, to_text(verdict)
