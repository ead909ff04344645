"""Show how a file is read."""

import argparse
import json
from pathlib import Path

from algos import BadInput
from stepmine.cli.options import (
    add_json,
    add_settings,
    settings_of,
)


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_json(parser)
    add_settings(parser)


def act(args: argparse.Namespace) -> None:
    from stepmine.data.files import File
    from stepmine.data.sources import READING, load, source_parameters
    from stepmine.lessons.links import read_settings

    given = settings_of(args)
    problems = [
        f"{key} is not a reading option; those are {', '.join(READING)}."
        for key in given
        if key not in READING
    ]
    settings = read_settings(source_parameters("upload"), given | {"data": "upload"}, problems)
    if problems:
        raise BadInput(problems[0])
    found = load(settings, File.at(args.file)).summary()
    if args.json:
        return print(json.dumps(found))
    print(f"{found['rows']:,} rows")
    for column in found["columns"]:
        mean = "" if column["mean"] is None else f", mean {column['mean']:.6g}"
        print(f"  {column['name']}: {column['kind']}, {column['missing']:,} missing{mean}")
    print(*found["notes"], sep="\n", end="\n" * bool(found["notes"]))
