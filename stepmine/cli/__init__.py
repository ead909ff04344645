"""The `stepmine` command. Each command is a file, which imports heavy modules only to act."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from algos import BadInput
from stepmine.data.notes import Ambiguous

# Each command's file. Its docstring is the help; it has `declare(parser)` and `act(args)`,
# which may return an exit status.
COMMANDS = {
    "serve": "serve",
    "list": "listing",
    "inspect": "inspect",
    "run": "run",
    "export": "export",
    "report": "report",
    "site": "site",
    "exercise": "exercise",
    "check": "check",
    "worksheet": "worksheet",
    "mark": "mark",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(message)


def parser() -> Parser:
    top = Parser(prog="stepmine", description="Watch data-mining algorithms run step by step.")
    commands = top.add_subparsers(metavar="COMMAND", required=True)
    for name, file in COMMANDS.items():
        command = import_module(f"{__name__}.{file}")
        sub = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        sub.set_defaults(action=command.act)
        command.declare(sub)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows console may lack a name's letters
    try:
        args = parser().parse_args((sys.argv[1:] if arguments is None else arguments) or ["serve"])
        status = args.action(args) or 0
        sys.stdout.flush()
        return int(status)
    except BadInput as problem:
        said = problem.for_command_line() if isinstance(problem, Ambiguous) else str(problem)
        print("stepmine:", " ".join(said.split()), file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
