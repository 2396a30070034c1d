"""The kernels in varied/, and what a trace says of each under the compiler that the environment chooses."""

import re
from pathlib import Path

import numpy as np

import warplab

from .inputs import Seeded

SOURCES = {path.stem: path.read_text() for path in sorted((Path(__file__).parent / "varied").glob("*.cu"))}
KERNELS = [(file, name) for file, source in SOURCES.items() for name in re.findall(r"^KERNEL\((\w+)", source, re.M)]
COUNTED = ("_requests", "_sectors", "_conflicts")


def summary(file, name):
    cp, seeded = warplab.cp, Seeded(1)
    arrays = seeded.floats(1024, -4, 4), seeded.ints(1024, 0, 2**20), np.zeros(1024, "f4"), np.zeros(1024, "i4")
    arguments = (*map(cp.asarray, arrays), np.int32(100))
    run = warplab.trace(cp.RawKernel(SOURCES[file], name), (2,), (64,), arguments, shared_mem=512)
    return {
        "floats": run.outputs[2].tolist(),
        "integers": run.outputs[3].tolist(),
        "printed": run.printed,
        "counters": {key: count for key, count in run.counters.items() if key.endswith(COUNTED)},
        "findings": [
            [each.kind, each.severity, each.line, each.message] for each in run.findings if each.kind != "compile"
        ],
    }
