"""Reading test files, and pressing the button of a note on them."""

from pathlib import Path

from stepmine.data.files import File, read
from stepmine.data.notes import Offer
from stepmine.data.options import Options

CASES = Path(__file__).parents[1] / "cases"


def case(name):
    return (CASES / name).read_bytes()


def table(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read(File("f", data), Options(**options))


def chosen(content, changes):
    return table(content, **{key.removeprefix("data."): value for key, value in changes.items()})


def undone(content, said):
    """The table after the button on the note that says this."""
    (note,) = (note for note in table(content).notes if said in note)
    assert isinstance(note, Offer)
    return chosen(content, note.changes)
