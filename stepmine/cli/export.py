"""Write a lesson, `compare` or a LECTURE.md as a web page that plays offline."""

import argparse
from pathlib import Path

from algos import BadInput
from stepmine.cli.options import (
    add_experiment,
    add_output,
    opened,
    write,
)
from stepmine.runs.writing import write_file


def declare(parser: argparse.ArgumentParser) -> None:
    add_experiment(parser)
    parser.add_argument("--presets", action="store_true", help="include the lesson's presets")
    add_output(parser, "FILE.html")


def act(args: argparse.Namespace) -> None:
    from stepmine.runs.show import screen
    from viz.export import screen_page

    if (path := Path(args.lesson)).suffix.lower() in (".md", ".markdown"):
        return export_lecture(args, path)
    setup, step, _ = opened(args)
    write(args, screen_page(screen(setup, step, args.presets)).encode())


def export_lecture(args: argparse.Namespace, path: Path) -> None:
    from stepmine.course import lecture, slides
    from stepmine.data.files import File

    options = (
        args.preset,
        args.data,
        args.target,
        args.features,
        args.seed,
        args.set,
        args.presets,
    )
    if any(options):
        raise BadInput("A lecture's links hold every setting, so it takes only -o.")
    found = lecture.slides_of(lecture.text_of(File.at(path)))
    read, find = [path], lecture.beside(path)

    def noted(name: str) -> File:
        read.append(path.parent / name)
        return find(name)

    write_file(args.output, slides.page(found, *slides.recorded(found, noted)).encode(), read)
