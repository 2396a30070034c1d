"""The error that a command prints without a traceback."""


class InputError(Exception):
    """A file or an argument cannot be used. The message names it and says why."""
