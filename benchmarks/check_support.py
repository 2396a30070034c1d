"""What the benchmarks of checking and grading share."""

import datetime
import json
import os
import platform
import sys
import uuid
from pathlib import Path

from warplab.compiler.loading import default_compiler

RESULTS = Path(__file__).parent / "results"


def use_cores(count: int) -> None:
    """Child processes inherit the choice."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < count:
        sys.exit(f"This benchmark needs {count} cores.")
    os.sched_setaffinity(0, cores[:count])


def as_new(source: str) -> str:
    """The answer with PTX of its own, so that no cache has seen it."""
    return f"{source}\n__device__ int v{uuid.uuid4().hex};\n"


def finish(name: str, results: dict, missed: list[str], store: bool) -> None:
    compiler = f"{default_compiler().name} {default_compiler().version()}"
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {compiler}"
    stamp = {"date": datetime.date.today().isoformat(), "machine": machine}
    text = json.dumps({**stamp, **results, "missed": missed}, indent=1)
    print(text)
    if store:
        RESULTS.mkdir(exist_ok=True)
        (RESULTS / f"{name}.json").write_text(text + "\n")
    if missed:
        sys.exit(1)
