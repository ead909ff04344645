"""Write a starter file in which to implement a lesson's functions."""

import argparse
from pathlib import Path

from algos import BadInput


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.py", help="or it is printed")


def act(args: argparse.Namespace) -> None:
    from stepmine.exercises.starter import starter
    from stepmine.runs.writing import write_file

    text = starter(args.lesson)
    if args.output is None:
        return print(text, end="")
    if args.output.exists():
        raise BadInput(
            f"“{args.output}” exists already, and may hold your work: choose another name."
        )
    write_file(args.output, text.encode(), ())
