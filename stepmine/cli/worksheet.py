"""Write exercises, their solutions or a key; or those for the table in --data."""

import argparse
from pathlib import Path

from algos import BadInput
from stepmine.cli.options import add_experiment, add_output, names_saved, opened, write


def declare(parser: argparse.ArgumentParser) -> None:
    add_experiment(parser)
    parser.add_argument("--part", default="all", metavar="exercises|solutions|key|all")
    many = parser.add_mutually_exclusive_group()
    many.add_argument("--variants", default="1", metavar="N", help="different exercises")
    many.add_argument("--students", metavar="FILE", help="ids, one to a line: a variant for each")
    add_output(parser, "FILE.html")


def act(args: argparse.Namespace) -> None:
    from stepmine.data.files import File
    from stepmine.lessons.keys import SEED
    from stepmine.worksheets.printing import PART
    from stepmine.worksheets.sheets import VARIANTS, exercises, solved, students_in

    part = PART.parse("--part", args.part)
    if args.data or args.preset or args.set or args.target or args.features or names_saved(args):
        if args.students:
            raise BadInput("--students deals drawn exercises, so it takes no data or settings.")
        return write(args, solved(opened(args).setup.experiments[0], part).encode())
    seed, count = SEED.parse("seed", args.seed or "0"), VARIANTS.parse("variants", args.variants)
    students = students_in(File.at(Path(args.students)).text) if args.students else ()
    write(args, exercises(args.lesson, seed, count, part, students).encode())
