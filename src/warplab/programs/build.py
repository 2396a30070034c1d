"""From source files to an executable: for the simulator, or for the card."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from warplab.compiler.nvcc.device_code import DeviceCode
from warplab.compiler.nvcc.sources import Sources
from warplab.compiler.nvcc.steps import LANGUAGE, compile_file, run_tool, write_copy
from warplab.compiler.nvcc.toolkit import Toolkit
from warplab.programs.calls import CALLS
from warplab.programs.runtime_library import NATIVE, build_runtime


@dataclass(frozen=True)
class Executable:
    path: Path
    device_code: dict[int, DeviceCode]  # by the file's place among those given
    log: str


def build_for_simulator(
    toolkit: Toolkit, sources: Sources, options: Sequence[str], folder: Path, pool: Executor
) -> Executable:
    runtime = pool.submit(build_runtime, toolkit, CALLS, folder)
    options = [*options, "-I", str(NATIVE / "include")]
    files = [compile_file(toolkit, sources, number, options, folder, pool) for number in range(len(sources.given))]
    objects = [*(file.object_file for file in files), runtime.result()]
    # At a fixed address, so that a frame names its line and the heap is far from the device's addresses.
    run_tool(["g++", "-no-pie", "-pthread", *objects, "-o", folder / "program"])
    device_code = {
        number: DeviceCode(file, name, sources, toolkit)
        for number, (name, file) in enumerate(zip(sources.given, files, strict=True))
        if file.optimised
    }
    return Executable(folder / "program", device_code, "".join(file.log for file in files))


def build_for_card(toolkit: Toolkit, sources: Sources, options: Sequence[str], folder: Path) -> Executable:
    copies = [write_copy(name, sources, folder / f"file{number}") for number, name in enumerate(sources.given)]
    beside = [f"-Xcompiler=-iquote{path}" for path in _linked_folders(sources, folder)]
    command: list[str | Path] = [toolkit.nvcc, "-arch=native", "-lineinfo", *LANGUAGE, *beside, *copies, *options]
    log = run_tool([*command, "-I", NATIVE / "include", "-L", toolkit.cudart.parent, "-o", folder / "program"])
    return Executable(folder / "program", {}, log)


def _linked_folders(sources: Sources, folder: Path) -> list[Path]:
    """The sources' folders under plain names, since nvcc splits what it passes on at commas and spaces."""
    homes = dict.fromkeys(os.path.dirname(os.path.abspath(name)) for name in sources.given)
    links = [folder / f"folder{number}" for number in range(len(homes))]
    for link, home in zip(links, homes, strict=True):
        link.symlink_to(home)
    return links
