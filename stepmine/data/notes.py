"""A line for the viewer that comes with a button."""

from collections.abc import Mapping
from typing import Any, Self


class Offer(str):
    """A note, with the link values that undo or remedy what it states.

    It is its own text, so it stands in any list of notes and the command line prints it as one.
    """

    button: str
    changes: dict[str, str]

    def __new__(cls, text: str, button: str, changes: Mapping[str, str]) -> Self:
        note = super().__new__(cls, text)
        note.button, note.changes = button, dict(changes)
        return note

    def __reduce__(self) -> tuple[Any, ...]:
        return Offer, (str(self), self.button, self.changes)
