"""Renew the recordings on a real GPU: python -m tests.conformance.record [--into FOLDER]"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

from . import gpu, patterns
from .cases import CASES
from .compare import FORMAT, RECORDED, differing


def profiled_runs(case):
    """A profile is slow. Only bank conflicts can vary from one launch to the next, so only they are taken twice."""
    return 0 if not case.counters else 2 if "__shared__" in case.source else 1


def run_case(name, options=()):
    import cupy

    case = CASES[name]
    return gpu.launch(case.kernel(cupy, options), case.grid, case.block, case.arguments(), case.shared_mem)


def record_outputs(name, folder):
    """Keep the arrays that the kernel changed as outN, and as debugN those that the -G build leaves otherwise."""
    case = CASES[name]
    (after, printed), (again, _), (debug, _) = run_case(name), run_case(name), run_case(name, ("-G",))
    arrays = {}
    for index, before in enumerate(case.arguments()):
        if after[index].tobytes() != again[index].tobytes():
            raise RuntimeError(f"{name} is not deterministic in argument {index}")
        if after[index].tobytes() != before.tobytes():
            arrays[f"out{index}"] = after[index]
        if before.ndim and differing(debug[index], after[index]).any():
            arrays[f"debug{index}"] = debug[index]
    np.savez_compressed(folder / f"{name}.npz", **arrays)
    return {"fingerprint": case.fingerprint(), "printed": sorted(printed.splitlines())}


def pattern_launches():
    return [(width, name, lanes) for width in patterns.TYPES for name, lanes in patterns.patterns().items()]


def launch_everything():
    """The process that Nsight Compute watches."""
    import cupy

    for name, case in CASES.items():
        for _ in range(profiled_runs(case)):
            run_case(name)
    kernels = {width: cupy.RawKernel(patterns.source(width), "pattern") for width in patterns.TYPES}
    for width, _, lanes in pattern_launches():
        gpu.launch(kernels[width], (1,), (32,), patterns.arguments(width, lanes))


def record_counters(cases):
    """Add the counters that every repeat agreed on to `cases`, and return those of the patterns."""
    launches = iter(gpu.profile([sys.executable, "-m", __spec__.name, "--profiled"]))

    def next_counters(name):
        kernel, counters = next(launches)
        if name not in kernel:
            raise RuntimeError(f"expected a launch of {name}, but Nsight Compute saw {kernel}")
        return counters

    for name in [name for name, case in CASES.items() if case.counters]:
        first, *others = [next_counters(name) for _ in range(profiled_runs(CASES[name]))]
        cases[name]["counters"] = {key: n for key, n in first.items() if all(other[key] == n for other in others)}
    return [
        {"width": width, "name": name, "elements": lanes, "counters": next_counters("pattern")}
        for width, name, lanes in pattern_launches()
    ]


def write(path, header, key, lines):
    """One entry a line, so that a renewal's diff shows which ones changed."""
    opening, closing = "{}" if key == "cases" else "[]"
    path.write_text(f'{json.dumps(header)[:-1]}, "{key}": {opening}\n' + ",\n".join(lines) + f"\n{closing}}}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=RECORDED)
    parser.add_argument("--profiled", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.profiled:
        return launch_everything()

    options.into.mkdir(parents=True, exist_ok=True)
    with gpu.workers(8) as pool:
        futures = {name: pool.submit(record_outputs, name, options.into) for name in CASES}
    failures = [f"{name}: {future.exception()!r}" for name, future in futures.items() if future.exception()]
    if failures:
        sys.exit("\n".join(failures))
    cases = {name: future.result() for name, future in futures.items()}
    measured = record_counters(cases)

    header = {"format": FORMAT, **gpu.describe(), "metrics": gpu.METRICS}
    write(options.into / "cases.json", header, "cases", [f'"{n}": {json.dumps(case)}' for n, case in cases.items()])
    write(options.into / "patterns.json", header, "patterns", [json.dumps(pattern) for pattern in measured])
    print(f"Recorded {len(cases)} kernels and {len(measured)} access patterns on {header['gpu']}.")


if __name__ == "__main__":
    main()
