"""What an export must install to compile as this machine does, and so to give the same counts and grades."""

from collections.abc import Mapping
from dataclasses import dataclass

from warplab.publishing.colab import COMPILER_WHEELS


@dataclass(frozen=True)
class Pins:
    compiler: str  # as WARPLAB_COMPILER takes it
    constraints: list[str]
    extras: list[str]  # packages that Warplab's wheel does not ask for, on which a constraint alone would do nothing
    rivals: list[str]  # packages that it does ask for, and that would be loaded in place of the pinned ones


def pins_for(compiler: str, release: str, installed: Mapping[str, str]) -> Pins:
    """`release` is the compiler's own version. It decides, since wheels of both CUDAs may be installed, or none."""
    if compiler == "clang":
        return Pins(compiler, [f"ziglang=={installed['ziglang']}"] if "ziglang" in installed else [], ["ziglang"], [])
    major = min(int(release.partition(".")[0]), 13)
    versions = {name: installed.get(name, f"{release}.*") for name in COMPILER_WHEELS[major]}
    if not versions[nvrtc := COMPILER_WHEELS[major][0]].startswith(f"{release}."):
        versions[nvrtc] = f"{release}.*"  # a toolkit's was loaded, and not the wheel's
    if major == 13:  # CCCL numbers its releases in its own way there
        versions["nvidia-cuda-cccl"] = installed.get("nvidia-cuda-cccl", "13.*")
    versions["cuda-bindings"] = installed.get("cuda-bindings", f"{major}.*")
    constraints = [f"{name}=={version}" for name, version in sorted(versions.items())]
    if major == 13:
        return Pins(compiler, constraints, [], [])
    return Pins(compiler, constraints, list(COMPILER_WHEELS[12]), list(COMPILER_WHEELS[13]))
