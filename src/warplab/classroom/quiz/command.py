"""The command `quiz`."""

import argparse
from pathlib import Path
from typing import Any

from warplab.classroom.roster import load_roster
from warplab.english import plural
from warplab.exercises.commands import add_command, print_json
from warplab.inputs.errors import InputError

MOST_QUESTIONS = 40
MOST_SPARES = 1000


def add_commands(subparsers: Any) -> None:
    more = "Each student gets other numbers, and every answer comes from a trace."
    parser = add_command(subparsers, "quiz", quiz, "Write a quiz on paper, and its key", more)
    parser.add_argument("--chapters", nargs="+", action="extend", default=[], metavar="N", help="such as 1-5 8")
    parser.add_argument("--topics", nargs="+", action="extend", default=[], metavar="TOPIC", help="such as banks races")
    parser.add_argument("--seed", help="any number or word. Keep it private: it makes the key.")
    parser.add_argument(
        "--roster", metavar="FILE.csv", type=Path, help="the class list: a named sheet for each student"
    )
    parser.add_argument("--spares", type=int, default=0, metavar="N", help="sheets with no name (default: 0)")
    parser.add_argument("--questions", type=int, default=6, metavar="N", help="on each sheet (default: %(default)s)")
    parser.add_argument("--title", default="CUDA quiz", help="(default: %(default)s)")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="where to write")
    parser.add_argument("--list", action="store_true", help="show the kinds of question, and write nothing")


def quiz(args: argparse.Namespace) -> int:
    from warplab.classroom.quiz import printing, sheets
    from warplab.exercises.checker import require_compiler

    if args.list:
        return _list_kinds(args.json)
    kinds = sheets.kinds_for(args.chapters, args.topics)
    _check_options(args)
    people = load_roster(args.roster).people if args.roster else []
    sitters = [sheets.Sitter(person.name, next(iter(person.ids), "")) for person in people]
    require_compiler()
    chosen = sheets.choose(kinds, args.questions, args.seed)
    drawn = sheets.draw_sheets(chosen, sitters + [sheets.Sitter()] * args.spares, args.seed)
    pages = printing.quiz_pages(args.title, args.seed, chosen, drawn)
    printing.write_pages(pages, args.output)
    if args.json:
        print_json({"questions": [kind.name for kind in chosen], "files": [str(args.output / name) for name in pages]})
    else:
        print(f"Wrote {plural(len(drawn), 'sheet')} of {plural(len(chosen), 'question')} in {args.output}.")
        print(
            f"Print {printing.ALL_SHEETS} for the class, and keep {printing.KEY}. "
            f"{printing.SHEETS}/ has each sheet alone."
        )
    return 0


def _check_options(args: argparse.Namespace) -> None:
    if not args.seed:
        raise InputError("give a --seed, such as 4821. The same seed gives the same sheets again.")
    if not 1 <= args.questions <= MOST_QUESTIONS:
        raise InputError(f"--questions must be from 1 to {MOST_QUESTIONS}, not {args.questions}.")
    if not 0 <= args.spares <= MOST_SPARES:
        raise InputError(f"--spares must be from 0 to {MOST_SPARES}, not {args.spares}.")
    if not args.roster and not args.spares:
        raise InputError("name the class with --roster FILE.csv, or ask for sheets with no name: --spares 30.")
    if not args.output:
        raise InputError("name a folder for the sheets and the key, with -o DIR.")


def _list_kinds(as_json: bool) -> int:
    from warplab.classroom.quiz.kinds import all_kinds

    if as_json:
        fields = ("name", "chapter", "topic", "summary")
        print_json({"kinds": [{field: getattr(kind, field) for field in fields} for kind in all_kinds()]})
        return 0
    print(f"Chapter  {'Topic':<12}{'Kind':<19}Asks")
    for kind in all_kinds():
        print(f"{kind.chapter:>7}  {kind.topic:<12}{kind.name:<19}{kind.summary}")
    return 0
