"""Run your functions in the real algorithm, and report where they first differ from ours."""

import argparse
import json
from pathlib import Path

from algos import BadInput
from algos.core.params import Real
from stepmine.cli.options import add_json, add_settings, settings_of

SECONDS = Real("Seconds", "How long one call of a function may take.", 0.1, 3600, default=5.0)


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE.py", help="or a folder of them"
    )
    parser.add_argument("--data", metavar="NAME|FILE", help="in place of the check's own data sets")
    parser.add_argument("--target", metavar="COLUMN")
    add_settings(parser)
    parser.add_argument("--seconds", default="5", metavar="N", help="that one call may take")
    add_json(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE.html", help="your run beside ours"
    )


def act(args: argparse.Namespace) -> int:
    from stepmine.exercises.files import Request, checked, failed
    from stepmine.runs.writing import write_file

    paths = [p for f in args.files for p in (sorted(f.rglob("*.py")) if f.is_dir() else [f])]
    if not any(path.is_file() for path in paths):
        raise BadInput(f"There is no Python file at “{args.files[0]}”.")
    if args.output and len(paths) > 1:
        raise BadInput("-o shows one file's run, so name one file.")
    settings = settings_of(args) | ({"target": args.target} if args.target else {})
    seconds, summaries = SECONDS.parse("seconds", args.seconds), []
    for path in paths:
        request = Request(path, args.data, settings, seconds, bool(args.output))
        answer = checked(request) if path.is_file() else failed("There is no such file.")
        summaries.append({"file": str(path)} | answer.summary)
        if not args.json:
            words = "".join(
                c if c.isprintable() or c == "\n" else "?" for c in f"{path}\n{answer.words}"
            )
            print(words.replace("\n", "\n  "), flush=True)
        if answer.page:
            write_file(
                args.output, answer.page.encode(), [*paths, *map(Path, filter(None, [args.data]))]
            )
    passed = sum(bool(summary["passed"]) for summary in summaries)
    if args.json:
        print(json.dumps(summaries))
    elif len(paths) > 1:
        print(f"{passed} of {len(paths)} passed.")
    return int(passed < len(paths))
