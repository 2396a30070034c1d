"""Tells CUDA's own headers from the host's, by name."""

import re

# A toolkit can share its folder with the host's headers (/usr/include), so being found there is not enough.
_CUDA_HEADER = re.compile(
    r"(?:cub|cuda|cupy|thrust|nv|cooperative_groups)(?:/\w+)+(?:\.\w+)?"
    r"|(?:cuda\w*|cooperative_groups|cuComplex|math_constants|math_functions|mma|builtin_types"
    r"|(?:device|vector|sm)_\w+)\.h"
)


def is_cuda_header(name: str) -> bool:
    """Whether the name has the form of one of CUDA's headers. No such name can leave the folder it is sought in."""
    return _CUDA_HEADER.fullmatch(name) is not None
