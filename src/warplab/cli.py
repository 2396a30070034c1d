"""The `warplab` command. Each floor adds its own subcommands."""

import argparse
import io
import json
import os
import re
import sys
from collections.abc import Sequence

from warplab import doctor
from warplab.classroom import commands as classroom_commands
from warplab.classroom.quiz import command as quiz_command
from warplab.exercises import commands as exercise_commands
from warplab.inputs.errors import InputError
from warplab.programs import command as run_command
from warplab.publishing import build_command, notebooks_command, serve_command

BAD_CALL = 2


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="warplab", description="Learn, check and grade CUDA, with or without a GPU.")
    subparsers = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    modules = {
        "run": run_command,
        "notebooks": notebooks_command,
        "build": build_command,
        "serve": serve_command,
        "doctor": doctor,
    }
    for name, module in modules.items():
        description = module.__doc__ or ""
        command = subparsers.add_parser(name, help=re.split(r"\.\s|\.$", description)[0], description=description)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    exercise_commands.add_commands(subparsers)
    classroom_commands.add_commands(subparsers)
    quiz_command.add_commands(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack the letters of a student's name
    args = make_parser().parse_args(argv)
    try:
        return int(args.run(args))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        print(f"warplab {args.command}: {error}", file=sys.stderr)
        if getattr(args, "json", False):
            print(json.dumps({"error": str(error)}))
        return BAD_CALL
    except KeyboardInterrupt:
        print(f"warplab {args.command}: interrupted", file=sys.stderr)
        return 130
