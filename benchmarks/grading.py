"""How long a class takes to grade on two cores: python benchmarks/grading.py [SMALL LARGE]

Times the whole `warplab grade` command on classes of 200 and 2,000, and watches its workers' memory. At those sizes it
writes benchmarks/results/grading.json. Exits with 1 if a target is missed. Run it on an idle machine.

With `--beside FOLDER [SIZE]`, it grades one class with this library and with the one in FOLDER, such as the `src` of
an earlier release, and compares their times. It writes benchmarks/results/grading_beside.json at the size of 200.
"""

import contextlib
import csv
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from check_support import as_new, finish, use_cores

from warplab.classroom.assignment import load_assignment
from warplab.classroom.handout import write_handout

SIZES = [200, 2000]
EXERCISES = ("vector-add", "block-sum", "transpose")
POINTS = 10
SECONDS_A_STUDENT = 180 / 200
# A worker's memory goes up and down with the answer in hand, so two peaks differ a little without any growth.
MEMORY_NOISE = 1.05
MOST_SLOWDOWN = 1.5
COMMAND = [sys.executable, "-m", "warplab", "grade", "week.toml", "submissions", "-o"]


def write_class(folder: Path, size: int) -> dict[str, list[bool]]:
    """The handout, answered. Half the answers are right, and no two are the same. Returns which are right."""
    entries = "".join(f'[[exercise]]\nid = "{name}"\npoints = {POINTS}\n' for name in EXERCISES)
    (folder / "week.toml").write_text(f'title = "Benchmark"\n{entries}')
    assignment = load_assignment(folder / "week.toml")
    notebook = json.loads(write_handout(assignment, folder, None).read_text())
    cells = [cell for cell in notebook["cells"] if cell["id"].startswith("answer-")]
    (folder / "submissions").mkdir()
    rng = random.Random(0)
    key = {f"student-{number:04}": [rng.random() < 0.5 for _ in EXERCISES] for number in range(1, size + 1)}
    for student, rights in key.items():
        for cell, task, right in zip(cells, assignment.tasks, rights, strict=True):
            choices = [sample.source for sample in task.exercise.samples if right != bool(sample.fails)]
            source = rng.choice(choices + [task.exercise.solution] * right)
            cell["source"] = f"%%exercise {task.id}\n{as_new(source)}"
        (folder / "submissions" / f"{student}.ipynb").write_text(json.dumps(notebook))
    return key


def workers_memory(parent: int) -> dict[int, float]:
    """Resident megabytes, by process."""
    memory = {}
    for path in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            status = path.read_text()
            if f"PPid:\t{parent}\n" in status and (resident := re.search(r"VmRSS:\s*(\d+)", status)):
                memory[int(path.parent.name)] = int(resident[1]) * 1024 / 1e6
    return memory


def grade(folder: Path, size: int) -> dict:
    key = write_class(folder, size)
    environment = {**os.environ, "WARPLAB_CACHE_DIR": str(folder / "cache")}
    samples = defaultdict(list)
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, "graded"], cwd=folder, env=environment, stdout=sys.stderr)
    while process.poll() is None:
        for worker, megabytes in workers_memory(process.pid).items():
            samples[worker].append(megabytes)
        time.sleep(0.2)
    taken = time.perf_counter() - start

    with (folder / "graded" / "grades.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {row["student"]: [float(row[name]) == POINTS for name in EXERCISES] for row in rows} == key
    assert all(row["status"] == "ok" for row in rows)
    halves = [(series[: len(series) // 2 + 1], series[len(series) // 2 :]) for series in samples.values()]
    return {
        "submissions": size,
        "seconds": round(taken, 1),
        "workers_started": len(samples),
        "worker_peak_first_half_mb": round(max(max(first) for first, _ in halves)),
        "worker_peak_second_half_mb": round(max(max(second) for _, second in halves)),
    }


def timed_with(folder: Path, name: str, library: dict[str, str]) -> dict[str, float]:
    environment = {**os.environ, **library, "WARPLAB_CACHE_DIR": str(folder / f"cache-{name}")}
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*COMMAND, name], cwd=folder, env=environment, stdout=sys.stderr, check=True)
    taken, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {"seconds": round(taken, 1), "processor_seconds": round(used, 1)}


def beside(library: Path, size: int = SIZES[0]) -> None:
    with tempfile.TemporaryDirectory() as name:
        write_class(folder := Path(name), size)
        other = timed_with(folder, "other", {"PYTHONPATH": str(library.resolve())})
        this = timed_with(folder, "this", {})
    ratios = {key: round(this[key] / other[key], 2) for key in this}
    missed = [f"at most {MOST_SLOWDOWN} times as long"] * (ratios["seconds"] > MOST_SLOWDOWN)
    results = {"submissions": size, "this": this, "other": other, "ratios": ratios}
    finish("grading_beside", results, missed, store=size == SIZES[0])


def main() -> None:
    use_cores(2)
    if sys.argv[1:2] == ["--beside"]:
        beside(Path(sys.argv[2]), *map(int, sys.argv[3:]))
        return
    sizes = list(map(int, sys.argv[1:])) or SIZES
    runs = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            runs.append(grade(Path(folder), size))
    small, large = runs
    ratio = large["seconds"] / small["seconds"]
    held = {
        "200 submissions in 3 minutes": small["seconds"] < SECONDS_A_STUDENT * sizes[0],
        "ten times the class in eleven times the time": ratio <= 1.1 * sizes[1] / sizes[0],
        "no growth in a worker's memory": large["workers_started"] == 2
        and large["worker_peak_second_half_mb"] <= MEMORY_NOISE * large["worker_peak_first_half_mb"],
    }
    missed = [target for target, holds in held.items() if not holds]
    finish("grading", {"runs": runs, "ratio": round(ratio, 2)}, missed, store=sizes == SIZES)


if __name__ == "__main__":
    main()
