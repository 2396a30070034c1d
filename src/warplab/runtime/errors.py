"""How the simulated device refuses a call."""


class CUDARuntimeError(RuntimeError):
    """A call that the CUDA runtime would refuse. `code` is CUDA's name for the error, such as cudaErrorInvalidValue."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(code, reason)
        self.code, self.reason = code, reason

    def __str__(self) -> str:
        return f"{self.code}: {self.reason}"
