"""Typing a new case for a model to predict."""

import contextlib
import re
from functools import partial

import streamlit as st

from algos import BadInput
from stepmine.data.sources import load
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.kit.case import CASE
from stepmine.ui.controls import bound, control, fold
from stepmine.ui.text import write
from stepmine.ui.visitor import visitor

MAX_LISTED = 15


def with_point(number: str, experiment: Experiment) -> str:
    """46,5 is 46.5. What 1,234 is depends on how the data itself writes numbers."""
    mark = load(experiment.settings, experiment.file).guesses.get("decimal")
    if mark != "comma" and re.fullmatch(r"[-−+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", number):
        return number.replace(",", "")
    return number.replace(",", ".") if re.fullmatch(r"[^,.]*,\d+", number) else number


def case_controls(experiment: Experiment) -> None:
    if "case" not in experiment.settings or not (opened := fold("A new case", "case")):
        return
    with opened:
        case = None
        with contextlib.suppress(BadInput):  # the stage says what is wrong
            case = experiment.prepared().case
        if case is None or len(values := case.values()) > MAX_LISTED:
            return control(experiment, "case")

        encoding, you = case.encoding, visitor()
        levels = dict(zip(encoding.columns, encoding.levels, strict=True))

        def change(name: str, text: str) -> None:
            """A value that is refused leaves the case, and so its form, as it was."""
            with you.reporting():
                typed = (
                    with_point(text.strip(), experiment)
                    if name in encoding.number_columns()
                    else text.strip()
                )
                pairs = [(key, value) for key, value in (values | {name: typed}).items() if value]
                encoding.encode(pairs)
                you.change({"case": CASE.write(pairs), "follow": ""})

        for c, (name, text) in enumerate(values.items()):
            write(name)  # a label would read the column's name as Markdown
            binding = bound(f"case-{c}", text, partial(change, name))
            if options := levels[name]:
                st.selectbox(
                    f"Feature {c + 1}",
                    list(dict.fromkeys([*options, text])),
                    accept_new_options=True,
                    label_visibility="collapsed",
                    **binding,
                )
            else:
                st.text_input(f"Feature {c + 1}", label_visibility="collapsed", **binding)
