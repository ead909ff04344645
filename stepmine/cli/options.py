"""The options that commands share: the experiment that they name, and the file that they write."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from algos import BadInput
from stepmine.runs.writing import write_file

if TYPE_CHECKING:
    from stepmine.runs.saved import Opened


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="any key of a link"
    )


def add_experiment(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help="an id from `list`, or a saved experiment")
    parser.add_argument("--preset", metavar="ID")
    parser.add_argument("--data", metavar="NAME|FILE")
    parser.add_argument("--target", metavar="COLUMN")
    parser.add_argument("--features", metavar="A,B")
    parser.add_argument("--seed", metavar="N")
    add_settings(parser)


def add_output(parser: argparse.ArgumentParser, kind: str) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar=kind, required=True)


def names_saved(args: argparse.Namespace) -> bool:
    return Path(args.lesson).suffix.lower() == ".json"


def settings_of(args: argparse.Namespace) -> dict[str, str]:
    for pair in args.set:
        if "=" not in pair:
            raise BadInput(f"--set takes NAME=VALUE, not “{pair}”.")
    return dict(pair.split("=", 1) for pair in args.set)


def opened(args: argparse.Namespace) -> "Opened":
    from stepmine.data.files import File
    from stepmine.data.sources import SOURCE
    from stepmine.lessons.links import STEP, not_settings
    from stepmine.runs.saved import MAX_SAVED, Opened, open_saved
    from stepmine.runs.show import parse

    names = ("preset", "data", "target", "features", "seed")
    link = {name: value for name in names if (value := getattr(args, name)) is not None}
    link |= settings_of(args)
    file = None
    if args.data is not None and args.data not in SOURCE.options:
        if not os.path.exists(args.data):
            raise BadInput(f"--data “{args.data}” is neither a file nor {SOURCE.expects}.")
        file, link["data"] = File.at(Path(args.data)), "upload"
    step = STEP.parse("step", link.pop("step")) if "step" in link else None

    if names_saved(args):
        setup, saved_step, problems = open_saved(File.at(Path(args.lesson), MAX_SAVED).data)
        if "preset" in link:
            raise BadInput("A saved experiment holds every setting, so it takes no preset.")
        if len(setup.experiments) > 1:  # a comparison passes over changes that fit no pane
            problems += not_settings(list(link.keys() - setup.parameters), "a saved comparison")
        setup, step = setup.changed(link, file) if link else setup, step or saved_step
    else:
        lesson = {} if args.lesson == "compare" else {"lesson": args.lesson}
        setup, problems = parse(args.lesson, link | lesson, file)
    if problems:
        raise BadInput(problems[0])
    return Opened(setup, step or 1, [])


def write(args: argparse.Namespace, content: bytes) -> None:
    names = (args.data, args.lesson, *(getattr(args, key, None) for key in ("predict", "students")))
    write_file(args.output, content, map(Path, filter(None, names)))
