"""The ways in which a call of the runtime goes wrong, beyond a plain `CUDARuntimeError`."""

from warplab.findings import Finding, Kind
from warplab.runtime.errors import CUDARuntimeError

LAUNCH_IN_BRACKETS = "the launch"  # the name of a call by <<< >>>, which gives no status


class LaunchRefused(CUDARuntimeError):
    def __init__(self, kernel: str, cause: str, code: str, reason: str) -> None:
        super().__init__(code, reason)
        self.kernel, self.cause = kernel, cause


class HostMistake(CUDARuntimeError):
    """A refusal that no correct program meets, so it is a finding even if the program looks at the status."""

    def __init__(self, kind: Kind, cause: str, message: str, code: str = "cudaErrorInvalidValue") -> None:
        super().__init__(code, message)
        self.finding = Finding(kind, "error", None, message, cause, {"status": code})


class Stop(Exception):
    """The simulator cannot go on with this program. With no finding, one has been given already."""

    def __init__(self, finding: Finding | None = None) -> None:
        super().__init__(finding)
        self.finding = finding


def unsupported(feature: str) -> Stop:
    message = f"The simulator does not run {feature}. Run this program on a GPU, or take that part out."
    return Stop(Finding("unsupported", "error", None, message, "feature", {"feature": feature}))
