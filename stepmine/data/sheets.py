"""The choice among a file's tables: a workbook's sheets, or the lists of records in JSON."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from algos import BadInput
from stepmine.data.grid import Grid
from stepmine.data.notes import Ambiguous, Offer
from stepmine.data.table import find, quoted

OFFERED = 8


def choice(name: str) -> tuple[str, dict[str, str]]:
    return f"Read {quoted([name])}", {"data.sheet": name}


def chosen_sheet(asked: str, names: Sequence[str]) -> str:
    with offering_others(asked, names):
        return find(asked, names, "sheet")


@contextmanager
def offering_others(name: str, names: Sequence[str]) -> Iterator[None]:
    """Where one sheet is refused, the viewer may have meant another."""
    try:
        yield
    except BadInput as problem:
        others = [choice(other) for other in names if other != name]
        if isinstance(problem, Ambiguous) or not others:
            raise
        raise Ambiguous(str(problem), others[:OFFERED]) from None


def name_sheet(
    grid: Grid, name: str, names: Sequence[str], said: str = "Read sheet {name} of {count}."
) -> None:
    grid.sheets, grid.guesses["sheet"] = tuple(names), name
    if len(names) > 1:
        following = names[(names.index(name) + 1) % len(names)]
        said = said.format(name=quoted([name]), count=len(names))
        grid.notes.insert(0, Offer(said, *choice(following)))
