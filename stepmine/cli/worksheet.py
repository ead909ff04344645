"""Write exercises with worked solutions, or solve the table in --data."""

import argparse

from stepmine.cli.options import (
    add_experiment,
    add_output,
    names_saved,
    opened,
    write,
)


def declare(parser: argparse.ArgumentParser) -> None:
    add_experiment(parser)
    parser.add_argument("--variants", default="1", metavar="N", help="different exercises")
    add_output(parser, "FILE.html")


def act(args: argparse.Namespace) -> None:
    from stepmine.worksheets.sheets import VARIANTS, exercises, solved

    if args.data or args.preset or args.set or args.target or args.features or names_saved(args):
        return write(args, solved(opened(args).setup.experiments[0]).encode())
    from stepmine.lessons.keys import SEED

    seed, count = SEED.parse("seed", args.seed or "0"), VARIANTS.parse("variants", args.variants)
    write(args, exercises(args.lesson, seed, count).encode())
