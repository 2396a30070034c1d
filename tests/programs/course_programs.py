"""The programs whose output on a real GPU is in card_outputs.json. Run this file on a GPU to record them again."""

import datetime
import hashlib
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from warplab.programs.running import WholeProgram

HERE = Path(__file__).parent
RECORDING = HERE / "card_outputs.json"
PATHS = {path.stem: path for path in [*sorted((HERE / "courses").iterdir()), HERE / "refused_calls.cu"]}
ARGUMENTS = {"llmc_layernorm": ["2"], "university_particles": ["200"]}


def files_of(name):
    path = PATHS[name]
    return sorted(path.iterdir()) if path.is_dir() else [path]


def fingerprint(name):
    return hashlib.sha256("".join(path.read_text() for path in files_of(name)).encode()).hexdigest()[:16]


def run(name, on_card=False):
    with WholeProgram(
        {str(path): path.read_text() for path in files_of(name) if path.suffix != ".h"}, (), on_card
    ) as program:
        return program.run(ARGUMENTS.get(name, []))


def record(name):
    assert "anaged" not in "".join(path.read_text() for path in files_of(name)), "managed memory can hang a shared GPU"
    outcome = run(name, on_card=True)
    assert outcome.succeeded, (name, outcome.to_text(), outcome.stderr)
    return {"source": fingerprint(name), "stdout": outcome.stdout}


if __name__ == "__main__":
    query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    card, driver = subprocess.check_output(query, text=True).splitlines()[0].split(", ")
    with ThreadPoolExecutor(12) as pool:
        programs = dict(zip(PATHS, pool.map(record, PATHS), strict=True))
    recording = {"card": card, "driver": driver, "date": str(datetime.date.today()), "programs": programs}
    RECORDING.write_text(json.dumps(recording, indent=1) + "\n")
