"""Finds nvcc, and what it needs beside it."""

import shutil
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from warplab.inputs.errors import InputError

INSTALL_GXX = "sudo apt install g++"


@dataclass(frozen=True)
class Toolkit:
    nvcc: Path

    @property
    def root(self) -> Path:
        return self.nvcc.parents[1]

    @property
    def cudart(self) -> Path:
        """NVIDIA's own runtime library."""
        found = [path for folder in ("lib", "lib64", "lib/*") for path in self.root.glob(f"{folder}/libcudart.so.*")]
        if not found:
            raise InputError(
                f"{self.nvcc} has no libcudart beside it. Install a whole toolkit, or run: {_install_nvcc()}"
            )
        return found[0]


def whats_missing() -> list[tuple[str, str]]:
    """Each thing that keeps whole programs from running here, with its remedy."""
    if sys.platform != "linux":
        return [("Whole programs run only on Linux.", "Use Colab, WSL or a container.")]
    missing = []
    if not _candidates():
        missing.append(("nvcc, which compiles whole programs, is not installed.", _install_nvcc()))
    if not all(map(shutil.which, ("gcc", "g++", "addr2line"))):
        missing.append(("g++, which nvcc needs for host code, is not installed.", INSTALL_GXX))
    return missing


def find_toolkit(for_card: bool = False) -> Toolkit:
    """The wheel's nvcc is the one that is tested. For the card, the machine's own is likelier to suit its driver."""
    if missing := whats_missing():
        raise InputError("\n".join(f"{problem} To mend that: {remedy}" for problem, remedy in missing))
    return Toolkit(_candidates()[-1 if for_card else 0].resolve())


def _install_nvcc() -> str:
    """CUDA's headers refuse an nvcc of another release than their own."""
    runtimes = metadata.distributions(name="nvidia-cuda-runtime")
    release = next((".".join(runtime.version.split(".")[:2]) for runtime in runtimes), "13.0")
    packages = ("cuda-nvcc", "nvvm", "cuda-crt", "cuda-runtime", "cuda-cccl")
    return "pip install " + " ".join(f'"nvidia-{package}=={release}.*"' for package in packages)


def _candidates() -> list[Path]:
    wheels = [Path(folder, "nvidia/cu13/bin/nvcc") for folder in sys.path if folder]
    return [path for path in (*wheels, Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc")) if path.is_file()]
