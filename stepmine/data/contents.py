"""Kinds of data that are not one row of features per case, such as a photo or a table of counts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from stepmine.data.table import Table

C = TypeVar("C")


@dataclass(frozen=True)
class Held(Generic[C]):
    content: C
    size: int  # how many things it has that a lesson may label: pixels, documents, nodes
    columns: list[str]  # the table's columns that it came from


@dataclass(frozen=True)
class Kind(Generic[C]):
    """Every source gives a table; a kind finds its own content there, or raises `BadInput`."""

    name: str  # as in the `suits` of a built-in source
    layouts: tuple[str, ...]  # the readings of a file that are meant for it
    # From the table, the chosen features and the target. It adds what it decided to the notes.
    find: Callable[[Table, list[str], str | None, list[str]], Held[C]]
    # Those in which a row of the table is one such thing, so that columns can be chosen.
    by_row: tuple[str, ...] = ()
    starter: str = ""  # a typed table to begin with, if it can be typed
    reading: str = ""  # the layout that a file is expected to have, if it could be misread
    labelled: bool = True  # whether its things have the target's classes
