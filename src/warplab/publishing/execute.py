"""Executes notebooks side by side, each once, in this interpreter."""

import contextlib
import os
import re
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from warplab.cores import usable_cores
from warplab.publishing.sources import PACKAGE, BookError

CELL_TIMEOUT_S = 600


class Turns:
    """Lets cells run together, except that a cell which measures the GPU has the machine to itself."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._running = 0
        self._measuring = 0  # cells that measure, or wait to: the others hold back for them

    @contextlib.contextmanager
    def take(self, alone: bool) -> Iterator[None]:
        with self._changed:
            self._measuring += alone
            self._changed.wait_for(lambda: not (self._running if alone else self._measuring))
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._measuring -= alone
                self._changed.notify_all()


@dataclass
class Execution:
    path: Path
    cell_seconds: dict[str, float] = field(default_factory=dict)  # by the cell's source
    error: str = ""

    @property
    def seconds(self) -> float:
        return sum(self.cell_seconds.values())


class _Client(NotebookClient):
    turns: Turns
    on_gpu: bool
    execution: Execution

    async def async_execute_cell(self, cell: NotebookNode, *args: Any, **kwargs: Any) -> NotebookNode:
        if cell.cell_type != "code":
            return cell
        with self.turns.take(alone=self.on_gpu and "timing.run(" in cell.source):
            start = time.perf_counter()
            try:
                return await super().async_execute_cell(cell, *args, **kwargs)
            finally:
                self.execution.cell_seconds[cell.source] = time.perf_counter() - start


def execute_all(paths: Sequence[Path], folder: Path, on_gpu: bool, jobs: int | None = None) -> list[Execution]:
    """Write each notebook into `folder` with its outputs. Raises BookError, after all have run, if any failed."""
    folder.mkdir(parents=True, exist_ok=True)
    turns = Turns()
    executions = []
    with ThreadPoolExecutor(jobs or usable_cores()) as pool:
        futures = [pool.submit(_execute, path, folder, on_gpu, turns) for path in paths]
        try:
            for count, future in enumerate(as_completed(futures), start=1):
                execution = future.result()
                executions.append(execution)
                verdict = "FAILED" if execution.error else "ran"
                print(
                    f"[{count}/{len(paths)}] {execution.path.stem} {verdict} in {execution.seconds:.0f} s", flush=True
                )
        finally:
            pool.shutdown(cancel_futures=True)
    if failures := [f"{execution.path.name}: {execution.error}" for execution in executions if execution.error]:
        raise BookError("\n\n".join(failures))
    return executions


def _execute(path: Path, folder: Path, on_gpu: bool, turns: Turns) -> Execution:
    notebook = nbformat.read(path, as_version=4)
    execution = Execution(path)
    with tempfile.TemporaryDirectory() as scratch:
        # No kernel folders: a "python3" kernel that the user has registered may be another interpreter.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if os.name == "posix":
            # Kernels that start at the same moment can be given the same TCP port.
            manager.transport, manager.ip = "ipc", f"{scratch}/kernel"
        client = _Client(notebook, km=manager, timeout=CELL_TIMEOUT_S, startup_timeout=300, record_timing=False)
        client.store_widget_state = False
        client.coalesce_streams = True  # the site's own merging breaks a line that arrived in two pieces
        client.turns, client.on_gpu, client.execution = turns, on_gpu, execution
        try:
            client.execute(cwd=scratch, env=_kernel_environment(scratch), cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            execution.error = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    notebook.metadata["warplab"] = {"on_gpu": on_gpu}
    nbformat.write(notebook, folder / path.name)
    return execution


def _kernel_environment(scratch: str) -> dict[str, str]:
    environment = {**os.environ, "WARPLAB_STATIC": "1", "WARPLAB_EDITABLE": "1", "IPYTHONDIR": f"{scratch}/ipython"}
    environment.pop("MPLBACKEND", None)
    environment.setdefault("OPENBLAS_NUM_THREADS", "1")
    if search_path := environment.get("PYTHONPATH"):
        # The kernel runs in another folder, where a relative entry such as "src" would mean nothing.
        entries = [str(PACKAGE.parent), *(os.path.abspath(entry) for entry in search_path.split(os.pathsep))]
        environment["PYTHONPATH"] = os.pathsep.join(entries)
    return environment
