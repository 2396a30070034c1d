"""Hold the simulator against a GPU on random kernels: python -m tests.conformance.fuzz COMMAND

compare                  run the kernels on this machine's GPU and on both builds in the simulator
compare --recorded FILE  the same with no GPU, against what `record` kept
compilers                hold clang's two builds against NVRTC's, on the simulator
record FILE              run them on the GPU and keep their outputs
show SEED                print one kernel
"""

import argparse
import functools
import json
import sys
from pathlib import Path

import numpy as np

from . import gpu
from .compare import FORMAT, RECORDED, mismatches, read_recording
from .generator import LOOSE_BOUND, NAME, generate

SAMPLE = RECORDED / "random_kernels.npz"
OUTPUTS = {"integers": 2, "exact": 3, "loose": 4}
# The optimiser takes liberties with overflow, so each build is held against the same build on the card.
OPTIONS = {"optimised": (), "debug": ("-G",)}
COLUMNS = [f"{build} {name}" for build in OPTIONS for name in OUTPUTS]


def on_card(seed):
    import cupy

    kernel, outputs = generate(seed), {}
    for build, options in OPTIONS.items():
        compiled = cupy.RawKernel(kernel.source, NAME, options)
        after, _ = gpu.launch(compiled, kernel.grid, kernel.block, kernel.arguments)
        outputs |= {f"{build} {name}": after[index] for name, index in OUTPUTS.items()}
    return outputs


def record(path, seeds, jobs):
    with gpu.workers(jobs) as pool:
        results = list(pool.map(on_card, seeds))
    header = {"format": FORMAT, **gpu.describe(), "fingerprints": [generate(seed).fingerprint() for seed in seeds]}
    # Columns compress far better than rows.
    columns = {name: np.concatenate([result[name] for result in results]).T.copy() for name in COLUMNS}
    rows = [len(result[COLUMNS[0]]) for result in results]
    np.savez_compressed(path, header=json.dumps(header), rows=rows, **columns)
    print(f"Recorded {len(results)} random kernels on {header['gpu']}.")


def load(path):
    """For each seed from 0 on, the kernel's fingerprint and the card's outputs."""
    with np.load(path) as data:
        ends = np.cumsum(data["rows"])[:-1]
        split = {name: np.split(data[name].T, ends) for name in COLUMNS}
        fingerprints = read_recording(str(data["header"]))["fingerprints"]
    return [(mark, {name: split[name][seed] for name in COLUMNS}) for seed, mark in enumerate(fingerprints)]


def differences(seed, recorded=None, module=None, builds=tuple(OPTIONS)):
    """How either build differs from the recording or, with none, from this machine's GPU."""
    from warplab.findings import KernelError

    from .simulated import run_build

    kernel = generate(seed)
    mark, outputs = recorded or (kernel.fingerprint(), on_card(seed))
    if mark != kernel.fingerprint():
        return [f"seed {seed}: the generator has changed since the recording. Renew it with ci/gpu."]
    want = list(kernel.arguments)
    report = []
    for build in builds:
        for name, index in OUTPUTS.items():
            want[index] = outputs[f"{build} {name}"]
        try:
            got, _ = run_build(build, kernel.source, NAME, kernel.grid, kernel.block, kernel.arguments, module=module)
        except KernelError as error:
            report.append(f"seed {seed}, {build} build: {error}")
            continue
        lines = mismatches(kernel.source, kernel.arguments, got, want, atol={"loose": LOOSE_BOUND})
        report += [f"seed {seed}, {build} build: {line}" for line in lines]
    return report


def between_compilers(seed, builds=tuple(OPTIONS)):
    """How each build of clang's differs from the same build of NVRTC's."""
    from .compilers import CLANG, NVRTC, RandomModule
    from .simulated import run_build

    kernel = generate(seed)
    launch = kernel.source, NAME, kernel.grid, kernel.block, kernel.arguments
    reference, outputs = RandomModule(kernel.source, NVRTC), {}
    for build in builds:
        after, _ = run_build(build, *launch, module=reference)
        outputs |= {f"{build} {name}": after[index] for name, index in OUTPUTS.items()}
    return differences(seed, (kernel.fingerprint(), outputs), RandomModule(kernel.source, CLANG), builds)


def compare(seeds, path, jobs):
    recorded = load(path) if path else [None] * seeds.stop
    if len(recorded) < seeds.stop:
        sys.exit(f"{path} holds only {len(recorded)} kernels: lower --count.")
    return tally("the GPU", jobs, differences, seeds, recorded[seeds.start :])


def tally(reference, jobs, check, seeds, *more):
    failed = []
    with gpu.workers(jobs) as pool:
        for seed, report in zip(seeds, pool.map(check, seeds, *more), strict=True):
            if report:
                failed.append(seed)
                print(*report[:4], sep="\n", flush=True)
    print(f"{len(seeds) - len(failed)} of {len(seeds)} random kernels agree with {reference}.", *failed)
    return bool(failed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    comparing, recording = commands.add_parser("compare"), commands.add_parser("record")
    comparing.add_argument("--recorded", type=Path)
    both = commands.add_parser("compilers")
    both.add_argument("--builds", nargs="+", choices=list(OPTIONS), default=list(OPTIONS))
    for command in (comparing, both):
        command.add_argument("--first", type=int, default=0, help="the first seed")
    recording.add_argument("file", type=Path)
    for command in (comparing, recording, both):
        command.add_argument("--count", type=int, default=1000)
        command.add_argument("--jobs", type=int, help="how many processes")
    commands.add_parser("show").add_argument("seed", type=int)
    options = parser.parse_args()
    if options.command == "show":
        print(generate(options.seed).source)
    elif options.command == "record":
        record(options.file, range(options.count), options.jobs)
    elif options.command == "compilers":
        check = functools.partial(between_compilers, builds=options.builds)
        sys.exit(tally("NVRTC", options.jobs, check, range(options.first, options.first + options.count)))
    else:
        sys.exit(compare(range(options.first, options.first + options.count), options.recorded, options.jobs))


if __name__ == "__main__":
    main()
