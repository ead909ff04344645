"""Mark hand-ins, or folders of them, into a CSV by student and question."""

import argparse
import sys
from pathlib import Path

from algos import BadInput
from stepmine.cli.options import add_output
from stepmine.runs.writing import write_file


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="HAND_IN")
    add_output(parser, "MARKS.csv")


def act(args: argparse.Namespace) -> None:
    from stepmine.runs.download import tables_csv
    from stepmine.worksheets.hand_in import MAX_BYTES
    from stepmine.worksheets.marking import marked

    files, unread = {}, []
    for path in (path for given in args.files for path in within(given, args.output)):
        try:
            with path.open("rb") as opened:
                files[str(path)] = opened.read(MAX_BYTES + 1)
        except OSError as error:
            unread.append(f"“{path}” cannot be read: {error.strerror}.")
    marks = marked(files)
    for problem in (*unread, *marks.left_out):
        print("stepmine:", " ".join(problem.split()), file=sys.stderr)
    if len(marks.table) == 1:
        raise BadInput("There is no hand-in to mark.")
    write_file(args.output, tables_csv([marks.table]), map(Path, files))
    print(f"Marked {len(marks.table) - 1} of {len(files) + len(unread)} files.")


def within(path: Path, output: Path) -> list[Path]:
    """A folder may hold the marks of an earlier run, and the system's hidden files."""
    if not path.is_dir():
        return [path]
    found = (one for one in path.rglob("*") if one.is_file() and not one.name.startswith("."))
    earlier = output.resolve() if output.suffix.lower() == ".csv" else None
    return sorted(one for one in found if one.resolve() != earlier)
