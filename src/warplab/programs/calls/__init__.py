"""The CUDA runtime's interface, a file for each family of calls."""

from warplab.programs.calls import allocation, copies, devices, kernels, streams
from warplab.programs.calls.table import CALLS

__all__ = ["CALLS", "allocation", "copies", "devices", "kernels", "streams"]
