"""The ways in which a run ends early."""

from warplab.findings import Finding, KernelError


class Halted(Exception):
    """Unwinds the scheduler once observers have been told why."""


def unsupported(feature: str, line: int | None) -> KernelError:
    message = f"The simulator does not run {feature}. Launch this kernel on a real GPU, or rewrite that part."
    return KernelError([Finding("unsupported", "error", line, message, "feature", {"feature": feature})])


def past_limit(code: str, fact: str, advice: str, line: int | None = None) -> KernelError:
    return KernelError([Finding("unsupported", "error", line, f"{fact} {advice}", code)])
