"""Run a lesson and print its result; bfr streams a CSV of any size."""

import argparse
import json
import sys
from pathlib import Path

from algos import BadInput
from stepmine.cli.options import (
    add_experiment,
    add_json,
    opened,
    write,
)


def declare(parser: argparse.ArgumentParser) -> None:
    add_experiment(parser)
    add_json(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE.csv", help="the rows with their result"
    )


def act(args: argparse.Namespace) -> None:
    from stepmine.lessons.run import Run
    from stepmine.runs.download import labelled_csv
    from stepmine.runs.streaming import must_stream, streamed

    setup = opened(args).setup
    if len(setup.experiments) > 1:
        raise BadInput("run takes one lesson; a comparison can be exported.")
    experiment = setup.experiments[0]
    if must_stream(experiment) and args.data and Path(args.data).is_file():
        if args.output:
            raise BadInput("A file this large is streamed, which keeps no labels for -o to write.")
        summary = streamed(Path(args.data), experiment.settings, sys.stderr)
    else:
        done = Run.of(experiment, max_steps=2, traced=False)
        if args.output:
            write(args, labelled_csv(done.lesson.data, done.outcome))
        summary = done.summary()
    if args.json:
        return print(json.dumps(summary))
    ending = "converged" if summary["converged"] else "not converged"
    print(f"{summary['lesson']}: {summary['rows']:,} rows, {summary['steps']:,} steps, {ending}")
    print(
        *(f"  {name}: {value:.10g}" for name, value in summary["metrics"].items()),
        *(
            f"  {c['name']}: {c['rows']:,} rows around "
            f"({', '.join(f'{value:.6g}' for value in c['centroid'])})"
            for c in summary.get("clusters", ())
        ),
        *summary["notes"],
        sep="\n",
    )
