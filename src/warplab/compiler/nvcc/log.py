"""What nvcc, g++ and the linker say of a program that does not build, as findings."""

import re

from warplab.compiler.nvcc.sources import FileFinding, SourceLocation, Sources
from warplab.findings import Finding

_MOST_ERRORS = 5
_ERROR = re.compile(
    r"^(?P<file>\S[^\n]*?)(?:\((?P<line>\d+)\)|:(?P<gcc_line>\d+)(?::\d+)?): (?:\([^)]*\): )?"
    r"(?:(?:fatal |catastrophic )?error(?: #[\w-]+)?: |(?=undefined reference|multiple definition))(?P<text>.*)",
    re.MULTILINE,
)
_MISSING = re.compile(r"(?P<header>\S+): No such file or directory|undefined reference to [`'](?P<function>[^']+)'")
_LIBRARIES = {
    "cublas": "cuBLAS",
    "cudnn": "cuDNN",
    "cufft": "cuFFT",
    "curand": "cuRAND",
    "cusparse": "cuSPARSE",
    "cusolver": "cuSOLVER",
    "cutlass|cute/": "CUTLASS",
    "nccl": "NCCL",
    "npp": "NPP",
    "nvrtc": "NVRTC",
    "nvml": "NVML",
    "nvtx|nvToolsExt": "NVTX",
    "cu[A-Z]": "CUDA's driver API",
    "torch/|ATen/|c10/": "PyTorch",
}


class BuildError(Exception):
    """A step of the build failed, and printed this."""

    def __init__(self, log: str) -> None:
        super().__init__(log)
        self.log = log


def findings_of(log: str, sources: Sources) -> list[FileFinding]:
    """At least one, if only the log's end."""
    errors = list(_ERROR.finditer(log))
    ends = [error.start() for error in errors[1:]] + [len(log)]
    found: dict[object, FileFinding] = {}
    for error, end in zip(errors, ends, strict=False):
        file = error["file"].rpartition("ld: ")[2]
        place = sources.place(file, int(error["line"] or error["gcc_line"]))
        text = error["text"].strip()
        if place is None:
            text, place = f"{text} (in {file.rpartition('/')[2]})", _instantiated_at(log[error.end() : end], sources)
        finding = _explained(text)
        found.setdefault(finding.fields.get("library") or place, FileFinding.at(place, finding))
    if re.search(r"undefined reference to .main'", log):
        message = "the program has no main function. For a file of kernels alone, use warplab.load in Python."
        return [FileFinding("compile", "error", None, message, "no-main")]
    whole = FileFinding.at(None, _explained(" ".join(log.split())[-600:]))
    return list(found.values())[:_MOST_ERRORS] or [whole]


def _instantiated_at(details: str, sources: Sources) -> SourceLocation | None:
    uses = (sources.place(file, int(line)) for line, file in re.findall(r"at line (\d+) of (.+)", details))
    return next(filter(None, uses), None)


def _explained(text: str) -> Finding:
    missing = _MISSING.search(text)
    if missing is None:
        return Finding("compile", "error", None, f"{text.rstrip('.')}.", "other")
    name = missing["header"] or missing["function"]
    for pattern, library in _LIBRARIES.items():
        if re.match(pattern, name):
            advice = (
                "Take the kernels out with warplab.load, in Python."
                if library == "PyTorch"
                else "Run this program on a GPU, or take that part out."
            )
            message = f"{name} is part of {library}, which the simulator does not have. {advice}"
            return Finding("unsupported", "error", None, message, "library", {"library": library})
    if missing["header"]:
        message = f'cannot find the header "{name}". Put it beside this file, or name its folder with -I.'
        return Finding("compile", "error", None, message, "missing-header", {"name": name})
    message = f"{name} is called, but no file defines it. Give every source file of the program."
    return Finding("compile", "error", None, message, "no-body", {"name": name})
