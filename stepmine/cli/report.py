"""Write a report on a lesson, or `compare`: data, preparation, settings, scores and figures."""

import argparse

from stepmine.cli.options import add_experiment, add_output, opened, write

APP = "http://localhost:8501"  # where `stepmine` serves, unless that port is taken


def declare(parser: argparse.ArgumentParser) -> None:
    add_experiment(parser)
    add_output(parser, "FILE.html")


def act(args: argparse.Namespace) -> None:
    from stepmine.lessons.run import Run
    from stepmine.runs.report.page import report

    setup, step, _ = opened(args)
    runs = [Run.of(experiment, [step], traced=False) for experiment in setup.experiments]
    write(args, report(setup, runs, step, f"{APP}/{setup.page}").encode())
