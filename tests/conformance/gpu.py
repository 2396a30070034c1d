"""Running kernels on a real GPU, with plain CuPy."""

import csv
import ctypes
import datetime
import multiprocessing
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from .case import upload

METRICS = {
    "global_load_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "global_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "global_store_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "global_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "shared_load_conflicts": "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum",
    "shared_store_conflicts": "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum",
}


def describe():
    import cupy

    return {
        "gpu": cupy.cuda.runtime.getDeviceProperties(0)["name"].decode(),
        "cupy": cupy.__version__,
        "nvrtc": ".".join(map(str, cupy.cuda.nvrtc.getVersion())),
        "date": datetime.date.today().isoformat(),
    }


def launch(kernel, grid, block, arguments, shared_mem=0):
    """Return the arguments as they are after the launch, and what the kernel printed."""
    import cupy

    on_card = upload(cupy, arguments)
    with _process_output() as printed:
        kernel(grid, block, on_card, shared_mem=shared_mem)
        cupy.cuda.Device().synchronize()
    after = [value if isinstance(value, np.generic) else value.get() for value in on_card]
    return after, "".join(printed)


@contextmanager
def _process_output():
    """Device printf goes to the C library's stdout, which `sys.stdout` does not see."""
    printed = []
    sys.stdout.flush()
    with tempfile.TemporaryFile("w+") as file:
        original = os.dup(1)
        os.dup2(file.fileno(), 1)
        try:
            yield printed
        finally:
            ctypes.CDLL(None).fflush(None)
            os.dup2(original, 1)
            os.close(original)
        file.seek(0)
        printed.append(file.read())


def workers(count=None):
    """Compiling takes most of the time. Processes are spawned, since a CUDA context does not survive a fork."""
    count = count or min(16, len(os.sched_getaffinity(0)))
    return ProcessPoolExecutor(count, mp_context=multiprocessing.get_context("spawn"))


def profile(command):
    """Run a command under Nsight Compute. Return each launch's kernel name and counters, in order."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "ncu.csv"
        options = ["--csv", "--print-units", "base", "--clock-control", "none", "--cache-control", "none"]
        status = subprocess.run(["ncu", *options, "--log-file", log, "--metrics", ",".join(METRICS.values()), *command])
        text = log.read_text()
    if status.returncode:
        raise RuntimeError(f"ncu ended with status {status.returncode}:\n{text[-2000:]}")
    return read_profile(text)


def read_profile(text):
    keys = {metric: key for key, metric in METRICS.items()}
    launches = {}
    for row in csv.DictReader(line for line in text.splitlines() if line.startswith('"')):
        _, counters = launches.setdefault(row["ID"], (row["Kernel Name"], {}))
        counters[keys[row["Metric Name"]]] = int(float(row["Metric Value"].replace(",", "")))
    return list(launches.values())
