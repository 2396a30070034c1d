"""A signal in the host code, as a finding."""

import signal
from collections.abc import Sequence

from warplab.findings import Finding
from warplab.programs.context import Context

_NULL_PAGE = 1 << 16
_CAUSES = {
    signal.SIGFPE: "the host code divided an integer by zero.",
    signal.SIGABRT: "the host code aborted: an assert failed, an exception was not caught, or the heap is damaged. "
    "What it wrote to stderr says which.",
    signal.SIGILL: "the host code ran an illegal instruction. Does a function end without returning its value?",
}


def survives(context: Context, number: int, address: int, registers: Sequence[int]) -> bool:
    """Whether the program may go on, since the fault was only that of a guard."""
    memory, here = context.memory, context.here
    if number in _CAUSES:
        context.report(Finding("host", "error", None, _CAUSES[signal.Signals(number)], "crash"), here)
        return False
    if not address:
        address = next((word for word in registers if word >> 47 and memory.find(word)), 0)
    buffer = memory.find(address)
    if buffer and buffer.pages is not None and 0 <= address - buffer.address < len(buffer.pages):
        if finding := context.guards.touched(buffer, address - buffer.address, here):
            context.report(finding, here)
        return True
    if buffer is None:
        what = "followed a null pointer" if address < _NULL_PAGE else f"touched {address:#x}, which is not its memory"
        message = f"the host code {what}, and crashed. Was the pointer set, and is the index inside its array?"
        finding = Finding("host", "error", None, message, "crash")
    elif buffer.kind == "device" and address < buffer.address and buffer.address - address <= 16:
        message = f"the host gave {buffer.described(here)} to free or delete, or read before it. Use cudaFree."
        finding = Finding("memory", "error", None, message, "bad-free")
    elif buffer.kind == "device":
        message = (
            f"the host touched {buffer.described(here)}, and crashed. Only kernels can follow a device pointer: "
            "copy between it and a host array with cudaMemcpy."
        )
        finding = Finding("memory", "error", None, message, "device-pointer-on-host")
    elif buffer.freed_by:
        message = (
            f"the host touched {buffer.described(here)}, which was {buffer.how_freed(here)}, and crashed. "
            "Free it only after its last use."
        )
        finding = Finding("memory", "error", None, message, "use-after-free")
    else:
        message = (
            f"the host touched byte {address - buffer.address:,} of {buffer.described(here)}, which has "
            f"{buffer.size:,}, and crashed. Keep inside it, and give it back by CUDA's own call, not by free."
        )
        finding = Finding("memory", "error", None, message, "host-out-of-bounds")
    context.report(finding, here)
    return False
