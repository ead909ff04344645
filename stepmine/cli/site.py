"""Write the whole catalogue as a folder for any web host."""

import argparse
import sys
from pathlib import Path

from algos import BadInput
from stepmine.cli.options import add_output
from stepmine.runs.writing import write_file

LIST = "stepmine-files.txt"  # what was written, so that writing again replaces only that


def declare(parser: argparse.ArgumentParser) -> None:
    add_output(parser, "FOLDER")


def act(args: argparse.Namespace) -> None:
    from stepmine.course.site import site

    folder, sizes = args.output, {}
    try:
        earlier = written_before(folder)
        for inner in ("parts", "cards"):
            (folder / inner).mkdir(parents=True, exist_ok=True)
        (folder / LIST).touch()
    except OSError as error:
        raise BadInput(f"Cannot write “{folder}”: {error.strerror}.") from None
    for name, content in site(progress):
        write_file(folder / name, content, ())
        sizes[name] = len(content)
    for path in [*folder.glob("*.html"), *folder.glob("parts/*"), *folder.glob("cards/*")]:
        if path.relative_to(folder).as_posix() in earlier - sizes.keys():
            path.unlink()
    write_file(folder / LIST, "\n".join(sizes).encode(), ())
    print(f"Wrote {len(sizes):,} files, {sum(sizes.values()) / 1e6:.0f} MB. Open index.html.")


def written_before(folder: Path) -> set[str]:
    if (folder / LIST).exists():
        return set((folder / LIST).read_text("utf-8").splitlines())
    if any(folder.glob("*.html")):
        raise BadInput(f"“{folder}” holds other web pages, which could be lost: name a new folder.")
    return set()


def progress(done: int, pages: int) -> None:
    if sys.stderr.isatty():
        print(f"{done} of {pages} pages", end="\r", file=sys.stderr)
