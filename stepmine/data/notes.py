"""Lines for the viewer that come with buttons."""

import shlex
from collections.abc import Mapping
from typing import Any, Self

from algos import BadInput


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


class Ambiguous(BadInput):
    """A file that can be read in several ways, with a button's words and link values for each."""

    def __init__(self, text: str, choices: list[tuple[str, dict[str, str]]]) -> None:
        super().__init__(text)
        self.choices = choices

    def __reduce__(self) -> tuple[Any, ...]:
        return Ambiguous, (str(self), self.choices)

    def for_command_line(self) -> str:
        ways = (
            " ".join("--set " + shlex.quote(f"{key}={value}") for key, value in changes.items())
            for _, changes in self.choices
        )
        return f"{self} Pass {' or '.join(ways)}."
