"""Builds a program and runs it, on the simulator or on the card."""

import codecs
import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

from warplab import device
from warplab.compiler.nvcc.log import BuildError, findings_of
from warplab.compiler.nvcc.sources import FileFinding, Sources
from warplab.compiler.nvcc.toolkit import find_toolkit
from warplab.inputs.errors import InputError
from warplab.programs.build import Executable, build_for_card, build_for_simulator
from warplab.programs.child import Child
from warplab.programs.context import Context, Draw
from warplab.programs.host_executable import HostCode
from warplab.programs.outcome import ProgramRun
from warplab.programs.runtime_library import NATIVE, error_table
from warplab.programs.server import Server

_MOST_KEPT = 16 << 20  # characters of each output
Echo = Callable[[str, str], None]  # takes "stdout" or "stderr", and some text


class WholeProgram(contextlib.ExitStack):
    """Built at once, and runnable until it is closed.

    `files` has the text of each source by its name, and `options` are nvcc's, such as -I and -D.
    """

    def __init__(self, files: Mapping[str, str], options: Sequence[str] = (), on_card: bool = False) -> None:
        super().__init__()
        if on_card:
            _require_card()
        self._toolkit, self._on_card = find_toolkit(on_card), on_card
        with contextlib.ExitStack() as resources:
            folder = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="warplab-")))
            pool = resources.enter_context(ThreadPoolExecutor(4))
            root = self._toolkit.root
            self._sources = Sources(files, [root / "include", root / "targets", NATIVE, folder])
            self._built: Executable | BuildError
            try:
                if on_card:
                    self._built = build_for_card(self._toolkit, self._sources, options, folder)
                else:
                    self._built = build_for_simulator(self._toolkit, self._sources, options, folder, pool)
            except BuildError as error:
                self._built = error
            self.push(resources.pop_all())

    def run(
        self,
        arguments: Sequence[str] = (),
        draw: Draw | None = None,
        echo: Echo | None = None,
        reads_input: bool = False,
    ) -> ProgramRun:
        """`draw` makes the figures of a launch, and `echo` is given the program's output as it comes."""
        outcome, built = ProgramRun(self._sources, self._on_card, compiler_log=self._built.log), self._built
        if isinstance(built, BuildError):
            outcome.findings = findings_of(built.log, self._sources)
            return outcome
        with contextlib.ExitStack() as stack:
            readers = stack.enter_context(ThreadPoolExecutor(2))
            child = stack.enter_context(Child())
            process = subprocess.Popen(
                [f"./{Path(next(iter(self._sources.given))).stem}", *arguments],
                executable=built.path,
                stdin=None if reads_input else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=() if self._on_card else child.inherited_files,
                env={**os.environ, "WARPLAB_CHANNEL": " ".join(map(str, child.inherited_files))},
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            child.far_end.close()
            outputs = [readers.submit(_drain, name, getattr(process, name), echo) for name in ("stdout", "stderr")]
            if self._on_card:
                outcome.exit_code = process.wait()
            else:
                host_code = stack.enter_context(HostCode(built.path, self._sources))
                statuses = {name: number for name, (number, _) in error_table(self._toolkit).items()}
                server = Server(Context(child, host_code, built.device_code, outcome, draw), statuses)
                outcome.exit_code = process.wait() if server.serve() else None
                server.conclude()
        outcome.stdout, outcome.stderr = (output.result() for output in outputs)
        if (status := outcome.exit_code or 0) < 0 and not any(each.severity == "error" for each in outcome.findings):
            message = f"the program was ended by a signal: {signal.strsignal(-status)}."
            outcome.findings.insert(0, FileFinding("host", "error", None, message, "crash"))
        return outcome


def _require_card() -> None:
    try:
        version = device.driver_version()
    except device.DeviceError as error:
        raise InputError(str(error)) from None
    if version is None:
        raise InputError("--gpu needs an NVIDIA GPU, and none was found. Leave it out to use the simulator.")


def _drain(name: str, pipe: IO[bytes], echo: Echo | None) -> str:
    pieces, length = [], 0
    with pipe:
        for text in codecs.iterdecode(iter(lambda: os.read(pipe.fileno(), 1 << 16), b""), "utf-8", "replace"):
            if echo:
                echo(name, text)
            if length < _MOST_KEPT:
                pieces.append(text)
                length += len(text)
    return "".join(pieces)
