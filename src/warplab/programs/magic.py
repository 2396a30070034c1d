"""The `%%cuda` cell magic."""

import sys
from typing import NoReturn

_CELL = "cell.cu"


def register() -> None:
    """Add `%%cuda` to the running IPython, if there is one."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        shell.register_magic_function(cuda, "cell", "cuda")


def cuda(line: str, cell: str) -> None:
    """Run the whole CUDA C++ program in this cell: `%%cuda [MORE FILES] [-I DIR] [-D MACRO] [--gpu] [-- ARGUMENTS]`."""
    import argparse
    import shlex

    from IPython.core.error import UsageError
    from IPython.display import display

    from warplab.inputs.errors import InputError
    from warplab.inputs.text_files import plain_lines
    from warplab.programs import command
    from warplab.programs.report import outcome_html

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            raise UsageError(f"{message}\n{self.format_usage()}")

    parser = Parser(prog="%%cuda", add_help=False)
    parser.add_argument("files", nargs="*", metavar="FILE")
    command.add_options(parser)
    try:
        ours, arguments = command.split_arguments(shlex.split(line))
    except ValueError as error:
        raise UsageError(str(error)) from None
    args = parser.parse_intermixed_args(ours, argparse.Namespace(arguments=arguments))
    try:
        # The magic's line stays as a comment, so that line numbers are the editor's.
        files = {_CELL: plain_lines(f"// %%cuda\n{cell}"), **command.read_files(args.files)}
        outcome = command.execute(files, args, drawn=True, echo=command.echo_output, reads_input=False)
    except InputError as error:
        raise UsageError(str(error)) from None
    display({"text/plain": outcome.to_text(), "text/html": outcome_html(outcome, with_output=False)}, raw=True)
