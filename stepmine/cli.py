"""The `stepmine` command. Heavy modules are imported by the commands that need them."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from algos import BadInput
from stepmine.data.notes import Ambiguous

if TYPE_CHECKING:
    from stepmine.runs.saved import Opened


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(message)


def parser() -> Parser:
    top = Parser(prog="stepmine", description="Watch data-mining algorithms run step by step.")
    top.set_defaults(action=serve, port=None, host="127.0.0.1", no_browser=False)
    commands = top.add_subparsers(metavar="COMMAND")

    def command(action: Any, name: str, *, as_json: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=action.__doc__, description=action.__doc__)
        sub.set_defaults(action=action)
        if as_json:
            sub.add_argument("--json", action="store_true", help="print JSON")
        return sub

    serving = command(serve, "serve")
    serving.add_argument("--port", type=int, help="by default the first free one from 8501")
    serving.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    serving.add_argument("--no-browser", action="store_true", help="do not open a browser")
    command(list_lessons, "list", as_json=True)
    inspecting = command(inspect, "inspect", as_json=True)
    inspecting.add_argument("file", type=Path, metavar="FILE")
    running, exporting = command(run, "run", as_json=True), command(export, "export")
    sheets = command(worksheet, "worksheet")
    sheets.add_argument("--variants", default="1", metavar="N", help="different exercises")
    for sub in (running, exporting, sheets):
        sub.add_argument(
            "lesson", metavar="LESSON", help="an id from `list`, or a saved experiment"
        )
        sub.add_argument("--preset", metavar="ID")
        sub.add_argument("--data", metavar="NAME|FILE")
        sub.add_argument("--target", metavar="COLUMN")
        sub.add_argument("--features", metavar="A,B")
        sub.add_argument("--seed", metavar="N")
    for sub in (inspecting, running, exporting, sheets):
        sub.add_argument(
            "--set", action="append", default=[], metavar="NAME=VALUE", help="any key of a link"
        )
    running.add_argument(
        "-o", "--output", type=Path, metavar="FILE.csv", help="the rows with their result"
    )
    for sub in (exporting, sheets):
        sub.add_argument("-o", "--output", type=Path, metavar="FILE.html", required=True)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows console may lack a name's letters
    try:
        args = parser().parse_args(arguments)
        args.action(args)
        sys.stdout.flush()
    except BadInput as problem:
        said = problem.for_command_line() if isinstance(problem, Ambiguous) else str(problem)
        print("stepmine:", " ".join(said.split()), file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def serve(args: argparse.Namespace) -> None:
    """start the app"""
    from stepmine.launch import launch

    launch(args.host, args.port, browser=not args.no_browser)


def list_lessons(args: argparse.Namespace) -> None:
    """list the lessons"""
    from stepmine.lessons.catalogue import listing

    if args.json:
        return print(json.dumps(listing()))
    for lesson in listing():
        print(f"{lesson['id']:<18}{lesson['page']:<12}{lesson['title']}")
        print(f"  presets: {', '.join(lesson['presets'])}")
        print(f"  parameters: {', '.join(lesson['parameters'])}")


def inspect(args: argparse.Namespace) -> None:
    """show how a file is read"""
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


def run(args: argparse.Namespace) -> None:
    """run a lesson and print its result; bfr streams a CSV of any size"""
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


def export(args: argparse.Namespace) -> None:
    """write a lesson, or `compare`, as a page that plays offline"""
    from stepmine.lessons.run import Run
    from stepmine.runs.show import standalone

    setup, step, _ = opened(args)
    runs = [Run.of(experiment, [step]) for experiment in setup.experiments]
    write(args, standalone(setup, runs, step).encode())


def worksheet(args: argparse.Namespace) -> None:
    """write exercises with worked solutions, or solve the table in --data"""
    from stepmine.worksheets.sheets import VARIANTS, exercises, solved

    if args.data or args.preset or args.set or args.target or args.features or names_saved(args):
        return write(args, solved(opened(args).setup.experiments[0]).encode())
    from stepmine.lessons.keys import SEED

    seed, count = SEED.parse("seed", args.seed or "0"), VARIANTS.parse("variants", args.variants)
    write(args, exercises(args.lesson, seed, count).encode())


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
    output: Path = args.output
    sources = (Path(name) for name in (args.data, args.lesson) if name)
    try:
        if output.exists() and any(path.exists() and path.samefile(output) for path in sources):
            raise BadInput(f"Writing to “{output}” would overwrite the input.")
        output.write_bytes(content)
    except OSError as error:
        raise BadInput(f"Cannot write “{output}”: {error.strerror}.") from None
