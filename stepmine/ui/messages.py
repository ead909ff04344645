"""What is wrong with a page or was decided for the viewer, with buttons that mend or undo it."""

from collections.abc import Iterable, Mapping

import streamlit as st

from algos import BadInput
from stepmine.data.notes import Ambiguous, Offer
from stepmine.ui.text import alert, literal, write
from stepmine.ui.visitor import visitor


def report(problem: BadInput | None = None) -> None:
    """The visitor's own problems and notes, and what stops the page if anything does."""
    you = visitor()
    if you.is_waiting:
        return write("Fetching your data from this tab…", "waiting")
    alert([*you.problems, *([str(problem)] if problem else [])])
    if isinstance(problem, Ambiguous):
        with st.container(horizontal=True):
            for number, (words, changes) in enumerate(problem.choices):
                change_button(words, changes, f"choice-{number}")
    show_notes(you.notes, "told")


def show_notes(notes: Iterable[str], key: str) -> None:
    for number, note in enumerate(notes):
        with st.container(key=f"note-{key}-{number}", horizontal=True, vertical_alignment="center"):
            write(note, "skipped")
            if isinstance(note, Offer):
                change_button(note.button, note.changes, f"offer-{key}-{number}")


def change_button(words: str, changes: Mapping[str, str], key: str) -> None:
    you = visitor()
    action = you.switch if "data.file" in changes else you.change
    st.button(literal(words), key, on_click=action, args=(changes,))
