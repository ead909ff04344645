"""Text on a page. Streamlit's labels and alerts read Markdown, so users' text goes only here."""

import html
import re
from collections.abc import Iterable

import streamlit as st


def write(text: str, style: str = "note") -> None:
    st.html(f'<p class="app-{style}">{html.escape(text)}</p>')


def literal(text: str) -> str:
    """For a button's label, which has no other way to hold a user's text."""
    # The word joiner keeps Streamlit from finding an address or an emoji's name in it.
    return re.sub(r"[!-/:-@[-`{-~]", r"\\\g<0>", " ".join(text.split())).replace(":", ":\u2060")


def heading(text: str) -> None:
    st.html(f'<h2 class="app-heading">{html.escape(text)}</h2>')


def alert(problems: Iterable[str]) -> None:
    if lines := "".join(f"<p>{html.escape(problem)}</p>" for problem in problems):
        st.html(f'<div class="app-alert" role="alert">{lines}</div>')
