"""What an export must install to compile as this machine does, and so to give the same counts and grades."""

from collections.abc import Mapping
from dataclasses import dataclass

from warplab.publishing.colab import COMPILER_WHEELS, cuda_major


@dataclass(frozen=True)
class Pins:
    compiler: str  # as WARPLAB_COMPILER takes it
    constraints: list[str]
    extras: list[str]  # packages that Warplab's wheel does not ask for, on which a constraint alone would do nothing


def pins_for(compiler: str, release: str, installed: Mapping[str, str]) -> Pins:
    """`release` is the compiler's own version, for an NVRTC that came from a toolkit and not from wheels."""
    if compiler == "clang":
        return Pins(compiler, [f"ziglang=={installed['ziglang']}"] if "ziglang" in installed else [], ["ziglang"])
    major = cuda_major(installed)
    # cuda-bindings loads only the NVRTC of its own major version, whichever others are there.
    versions = {"cuda-bindings": installed.get("cuda-bindings", f"{major}.*")}
    near = ".".join(installed.get(COMPILER_WHEELS[major][0], release).split(".")[:2])
    versions |= {name: installed.get(name, f"{near}.*") for name in COMPILER_WHEELS[major]}
    extras = list(COMPILER_WHEELS[12]) if major == 12 else []
    return Pins(compiler, [f"{name}=={version}" for name, version in sorted(versions.items())], extras)
