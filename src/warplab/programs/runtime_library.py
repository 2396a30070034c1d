"""Builds native/, which a program is linked against in place of cudart."""

import base64
import ctypes
import json
import platform
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from warplab.compiler import cache as disk
from warplab.compiler.nvcc.steps import run_tool
from warplab.compiler.nvcc.toolkit import Toolkit

NATIVE = Path(__file__).parent / "native"
_HIGHEST_ERROR = 999


@cache
def error_table(toolkit: Toolkit) -> dict[str, tuple[int, str]]:
    """Each error's number and text, by its name. NVIDIA's library gives them without a GPU."""
    cudart = ctypes.CDLL(str(toolkit.cudart))
    cudart.cudaGetErrorName.restype = cudart.cudaGetErrorString.restype = ctypes.c_char_p
    names = {cudart.cudaGetErrorName(number).decode(): number for number in range(_HIGHEST_ERROR + 1)}
    return {name: (n, cudart.cudaGetErrorString(n).decode()) for name, n in names.items() if name.startswith("cuda")}


def plain_name(symbol: str) -> str:
    """A function that has changed has its version after its name."""
    return re.sub(r"_v\d$", "", symbol)


def build_runtime(toolkit: Toolkit, served: Collection[str], folder: Path) -> Path:
    """Its object file. Every function of CUDA's header is there, so that one we lack is refused where it is called."""
    object_file, include = folder / "runtime.o", toolkit.root / "include"
    texts = [path.read_text(encoding="utf-8") for path in sorted(NATIVE.glob("*.*"))]
    header = (include / "cuda_runtime_api.h").read_text(errors="replace")
    key = disk.key_of("runtime", texts, header, sorted(served), platform.machine(), platform.libc_ver())
    if stored := disk.load(key):
        object_file.write_bytes(base64.b64decode(stored))
        return object_file
    declared = {"cudaProfilerStart", "cudaProfilerStop", *re.findall(r"CUDARTAPI\s+(cuda\w+)\s*\(", header)}
    renamed = set(re.findall(r"#define\s+(cuda\w+)\s+(?:\w+\()?\1_v\d", header))
    declared |= set(re.findall(r"\bcuda[A-Z]\w+_v\d\b", header))
    defined = set(re.findall(r"^\w[^(\n]* (cuda\w+)\(", (NATIVE / "runtime.cpp").read_text(), re.MULTILINE))
    defined |= {f"{name}_v2" for name in defined & renamed}
    calls = (
        f"{'FORWARD' if plain_name(name) in served else 'REFUSE'}({name})\n" for name in sorted(declared - defined)
    )
    (folder / "other_calls.h").write_text("".join(calls))
    errors = (f'ERROR_TEXT({n}, "{name}", {json.dumps(text)})\n' for name, (n, text) in error_table(toolkit).items())
    (folder / "error_texts.h").write_text("".join(errors))
    run_tool(["g++", "-std=c++17", "-w", "-c", NATIVE / "runtime.cpp", "-I", folder, "-I", include, "-o", object_file])
    disk.store(key, base64.b64encode(object_file.read_bytes()).decode())
    return object_file
