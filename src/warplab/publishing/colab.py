"""The second half of the set-up cell, run once the wheel is installed without its dependencies.

Notebooks that readers have saved call `finish_setup` by name.
"""

import importlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import VERSION_PATTERN

from warplab.publishing.sources import project, version

# NVRTC's wheel and then its headers', by CUDA's major version.
COMPILER_WHEELS = {
    12: ("nvidia-cuda-nvrtc-cu12", "nvidia-cuda-runtime-cu12", "nvidia-cuda-cccl-cu12", "nvidia-cuda-nvcc-cu12"),
    13: ("nvidia-cuda-nvrtc", "nvidia-cuda-runtime", "nvidia-cuda-cccl", "nvidia-cuda-crt"),
}
# Colab has an older one, which cannot be told which encodings to choose from.
REPLACED = "chardet"
TESTED_RELEASES = {12: "12.8", 13: "13.0"}


def installed_versions() -> dict[str, str]:
    """Of two copies of a package, the one that Python would import."""
    packages = reversed(list(metadata.distributions()))
    return {canonicalize_name(package.name): package.version for package in packages if package.name}


def cuda_major(installed: Mapping[str, str]) -> int:
    """The CUDA that the installed packages have settled on. An image can hold wheels of both."""
    if COMPILER_WHEELS[13][0] in installed:  # the newest NVRTC is the one that loads
        return 13
    if "cuda-bindings" in installed:
        return 12 if installed["cuda-bindings"].startswith("12.") else 13
    if "cupy-cuda13x" in installed:
        return 13
    return 12 if "cupy-cuda12x" in installed or COMPILER_WHEELS[12][0] in installed else 13


def missing_requirements(installed: Mapping[str, str]) -> list[str]:
    """What Warplab needs and the machine lacks. Whatever is there stays, and decides the CUDA version."""
    wanted = [Requirement(text) for text in project()["project"]["dependencies"]]
    wanted = [requirement for requirement in wanted if not requirement.marker or requirement.marker.evaluate()]
    specifiers = {requirement.name: str(requirement.specifier) for requirement in wanted}
    if "cuda-bindings" in specifiers:
        major = cuda_major(installed)
        release = ".".join(installed.get(COMPILER_WHEELS[major][0], TESTED_RELEASES[major]).split(".")[:2])
        specifiers = {name: specifier for name, specifier in specifiers.items() if name not in COMPILER_WHEELS[13]}
        specifiers["cuda-bindings"] = f"=={major}.*"
        specifiers.update(dict.fromkeys(COMPILER_WHEELS[major], f"=={release}.*"))
    return [name + specifier for name, specifier in specifiers.items() if canonicalize_name(name) not in installed]


def finish_setup() -> None:
    """Add what is missing, replace nothing but an old chardet, and say where the kernels will run."""
    installed = installed_versions()
    wanted = {requirement.name: requirement for requirement in map(Requirement, project()["project"]["dependencies"])}
    if REPLACED in installed and installed[REPLACED] not in wanted[REPLACED].specifier:
        del installed[REPLACED]
        for module in [name for name in sys.modules if name.partition(".")[0] == REPLACED]:
            del sys.modules[module]
    if missing := missing_requirements(installed):
        print("Installing", ", ".join(Requirement(text).name for text in missing), "...")
        _add(missing, keep=installed)
    print(f"Warplab {version()} is ready.")
    if not shutil.which("nvidia-smi"):
        print("There is no GPU here, so kernels will run on the simulator and timings will be the book's recordings.")
        print("For a GPU on Colab: Runtime > Change runtime type > T4 GPU, then Run all.")


def _add(requirements: list[str], keep: Mapping[str, str]) -> None:
    # A Linux distribution's own packages can have versions that pip cannot read.
    readable = re.compile(VERSION_PATTERN, re.VERBOSE | re.IGNORECASE)
    pins = [f"{name}=={release}\n" for name, release in keep.items() if readable.fullmatch(release or "")]
    with tempfile.TemporaryDirectory() as scratch:
        constraints = Path(scratch) / "installed.txt"
        constraints.write_text("".join(pins), encoding="utf-8")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--constraint", str(constraints), *requirements]
        result = subprocess.run(pip, capture_output=True, text=True, check=False)
    if result.returncode:
        quoted = " ".join(f'"{requirement}"' for requirement in requirements)
        raise RuntimeError(f"pip failed. To try again, run: %pip install {quoted}\n{result.stderr}")
    importlib.invalidate_caches()
