"""Lines for the viewer: findings, warnings, and those that come with buttons."""

import shlex
from collections.abc import Mapping
from typing import Any, Self

from algos import BadInput


class Note(str):
    """A line for the viewer that is more than a remark.

    It is its own text, so it stands in any list of notes and the command line prints it as one.
    """

    spoiler = False  # it states a result, so it is hidden while predicting
    warning = False  # the run went wrong, as when it did not converge
    button = ""  # offers the `changes`: link values that undo or remedy what it states
    changes: Mapping[str, str] = {}

    @classmethod
    def of(cls, text: str, **marks: Any) -> Self:
        note = cls(text)
        vars(note).update(getattr(text, "__dict__", {}), **marks)
        return note


def finding(text: str) -> Note:
    return Note.of(text, spoiler=True)


def warning(text: str) -> Note:
    return Note.of(text, spoiler=True, warning=True)


class Offer(Note):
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
