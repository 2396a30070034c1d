"""Long loops of few threads, and what a trace costs, beside another version of the library.

    python benchmarks/simulator_loops.py OTHER/src

Each version runs in a process of its own. Times are CPU seconds with the kernel compiled, the least of the
repeats. Writes benchmarks/results/simulator_loops.json, and exits with 1 if a target is missed.
"""

import datetime
import json
import os
import platform
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import simulator_workloads as workloads

HERE = Path(__file__).parent
RESULTS = HERE / "results" / "simulator_loops.json"
EACH = "for (int j = 0; j < n; j++)"
STRIDED = "for (int j = t; j < n; j += blockDim.x)"
# Threads, n and the body. The sizes are ones that versions with a lower work limit finish.
LOOPS = {
    "one thread scales an array": (1, 20_000, f"{EACH} x[j] *= 1.5f;"),
    "one thread sums": (1, 20_000, f"float s = 0; {EACH} s += x[j]; y[0] = s;"),
    "one thread finds the largest": (
        1,
        20_000,
        f"int at = 0; float m = x[0]; {EACH} if (x[j] > m) m = x[at = j]; y[0] = at;",
    ),
    "one thread scans in place": (1, 10_000, f"{EACH} x[j + 1] += x[j];"),
    "four rows of expf": (4, 5_000, f"float s = 0; {EACH} s += expf(x[t * n + j]); y[t] = s;"),
    "a warp sums in memory": (32, 10_000, f"{EACH} y[t] += x[j * 32 + t];"),
    "a block's dot product": (256, 1 << 22, f"float s = 0; {STRIDED} s += x[j] * y[j]; y[t] = s;"),
}
LAUNCHES = {
    "add": partial(workloads.add, 1 << 18),
    "small add": partial(workloads.add, 1 << 10),
    "tree_sum": partial(workloads.tree_sum, 1 << 16),
    "small tree_sum": partial(workloads.tree_sum, 1 << 10),
    "tiled_matmul": partial(workloads.tiled_matmul, 128),
}


def least_seconds(function: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def measure(name: str) -> dict[str, float]:
    from warplab import cp, trace

    if name in LOOPS:
        threads, n, body = LOOPS[name]
        head = 'extern "C" __global__ void k(float* x, float* y, int n) { [[maybe_unused]] int t = threadIdx.x;'
        kernel, data = cp.RawKernel(f"{head} {body} }}", "k"), np.random.default_rng(0).random(1 << 22, "f4")
        launch = (1,), (threads,), (cp.asarray(data), cp.asarray(data), np.int32(n))
        trace(kernel, (1,), (threads,), (*launch[2][:2], np.int32(1)))
        traced = least_seconds(lambda: trace(kernel, *launch), 1)
        return {"trace_s": traced, "launch_s": least_seconds(lambda: kernel(*launch), 1)}
    work = LAUNCHES[name]() if name in LAUNCHES else workloads.add(1 << 23)
    arguments = work.arguments(cp.asarray)
    run = partial(trace, cp.RawKernel(workloads.SOURCE, work.name), work.grid, work.block, arguments)
    if name in LAUNCHES:
        return {"trace_s": least_seconds(run, 15)}
    tracemalloc.start()
    run()
    return {
        "peak_over_arrays": tracemalloc.get_traced_memory()[1] / sum(each.nbytes for each in arguments if each.ndim)
    }


def in_version(source: str, names: list[str]) -> dict[str, dict[str, float]]:
    environment = os.environ | {"PYTHONPATH": source, "WARPLAB_DEVICE": "cpu", "WARPLAB_STATIC": "1"}
    call = [sys.executable, __file__, "--measure", *names]
    return json.loads(subprocess.run(call, env=environment, check=True, capture_output=True).stdout)


def main(other: str) -> None:
    rows: dict[str, dict] = {}
    for names in (list(LOOPS), [*LAUNCHES, "memory"]):
        before, now = (in_version(source, names) for source in (other, str(HERE.parent / "src")))
        for name in names:
            rows[name] = {key: {"other": before[name][key], "this": value} for key, value in now[name].items()}
    machine = (
        f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, NumPy {np.__version__}"
    )
    RESULTS.write_text(
        json.dumps({"date": datetime.date.today().isoformat(), "machine": machine, **rows}, indent=1) + "\n"
    )
    missed = []
    for name, row in rows.items():
        for key, pair in row.items():
            ratio = pair["this"] / pair["other"]
            print(f"{name:<30}{key:<18}{pair['other']:>9.4f}{pair['this']:>9.4f}{ratio:>7.2f} of the other's")
            if pair["this"] >= 2.5 if name == "memory" else ratio > (1 / 5 if name in LOOPS else 1.3):
                missed.append(f"{name} ({key})")
    if missed:
        sys.exit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps({name: measure(name) for name in sys.argv[2:]}))
    elif len(sys.argv) == 2:
        main(sys.argv[1])
    else:
        sys.exit(__doc__)
