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
    add_output(parser, "FILE.html")


def act(args: argparse.Namespace) -> None:
    from stepmine.lessons.run import Run
    from stepmine.runs.show import standalone

    setup, step, _ = opened(args)
    runs = [Run.of(experiment, [step]) for experiment in setup.experiments]
    write(args, standalone(setup, runs, step).encode())
