"""Run a lesson and print its result; bfr streams a CSV of any size."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from algos import BadInput
from stepmine.cli.options import add_experiment, add_json, opened, write

if TYPE_CHECKING:
    from stepmine.lessons.experiment import Experiment


def declare(parser: argparse.ArgumentParser) -> None:
    add_experiment(parser)
    add_json(parser)
    parser.add_argument(
        "--predict", type=Path, metavar="NEW_FILE", help="more rows, for the model to label"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE.csv",
        help="the rows with their result; with --predict, the new rows",
    )


def act(args: argparse.Namespace) -> None:
    from stepmine.runs.streaming import must_stream, streamed

    if args.predict and not (args.output or args.json):
        raise BadInput("--predict needs somewhere to put its result: add -o FILE.csv or --json.")
    setup = opened(args).setup
    if len(setup.experiments) > 1:
        raise BadInput("run takes one lesson; a comparison can be exported.")
    experiment = setup.experiments[0]
    if must_stream(experiment) and args.data and Path(args.data).is_file():
        if args.output or args.predict:
            raise BadInput(
                "A file this large is streamed, which keeps no labels for -o or --predict."
            )
        summary = streamed(Path(args.data), experiment.settings, sys.stderr)
    else:
        summary = in_memory(experiment, args)
    print(json.dumps(summary) if args.json else "\n".join(as_text(summary)))


def in_memory(experiment: "Experiment", args: argparse.Namespace) -> dict[str, Any]:
    from stepmine.data.files import File
    from stepmine.lessons.run import Run
    from stepmine.runs.download import beside, labelled_csv
    from stepmine.runs.predicting import new_rows, predictions

    file = File.at(args.predict) if args.predict else None  # a wrong name need not await the run
    done = Run.of(experiment, max_steps=2, traced=False)
    summary = done.summary()
    if file is None:
        if args.output:
            write(args, labelled_csv(done.lesson.data, done.outcome))
        return summary
    new = new_rows(done, file)
    found = predictions(done.lesson.data, done.outcome, new)
    if args.output:
        write(args, beside(new.table, found))
    labels = found.iloc[:, 0].astype(object).reindex(range(len(new.table)))
    return summary | {
        "predictions": labels.where(labels.notna(), None).tolist(),
        "notes": [*summary["notes"], *(f"{file.name}: {note}" for note in new.notes)],
    }


def as_text(summary: dict[str, Any]) -> Iterator[str]:
    ending = "converged" if summary["converged"] else "not converged"
    yield f"{summary['lesson']}: {summary['rows']:,} rows, {summary['steps']:,} steps, {ending}"
    yield from (f"  {name}: {value:.10g}" for name, value in summary["metrics"].items())
    for cluster in summary.get("clusters", ()):
        centroid = ", ".join(f"{value:.6g}" for value in cluster["centroid"])
        yield f"  {cluster['name']}: {cluster['rows']:,} rows around ({centroid})"
    if "confusion" in summary:
        yield from confusion_lines(**summary["confusion"], scores=summary["per_class"])
    yield from summary["notes"]


def confusion_lines(
    classes: list[str], counts: list[list[int]], scores: dict[str, list[float | None]]
) -> Iterator[str]:
    rows = [["true \\ predicted", *classes, *scores]]
    for name, own, *values in zip(classes, counts, *scores.values(), strict=True):
        rows.append([name, *map(str, own), *("-" if x is None else f"{x:.4f}" for x in values)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        yield "  ".join(["", first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
