"""Write a lesson, or `compare`, as a page that plays offline."""

import argparse

from stepmine.cli.options import (
    add_experiment,
    add_output,
    opened,
    write,
)


def declare(parser: argparse.ArgumentParser) -> None:
    add_experiment(parser)
    parser.add_argument("--presets", action="store_true", help="include the lesson's presets")
    add_output(parser, "FILE.html")


def act(args: argparse.Namespace) -> None:
    from stepmine.runs.show import screen
    from viz.export import screen_page

    setup, step, _ = opened(args)
    write(args, screen_page(screen(setup, step, args.presets)).encode())
