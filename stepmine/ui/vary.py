"""Asking for a slider in the player, which then works in Present and offline."""

import streamlit as st

from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.ui.controls import fold, setting
from stepmine.ui.visitor import visitor


def vary_controls(experiment: Experiment) -> None:
    if not (opened := fold("A slider for Present and export", "vary")):
        return
    usual, now = lesson_named(experiment.lesson).text.vary, experiment.link.get("vary", "")
    with opened:
        st.text_input(placeholder=usual, **setting(experiment, "vary", now, str))
        if not now and (param := experiment.parameters.get(usual.partition(":")[0])):
            st.button(f"Vary “{param.label}”", on_click=visitor().change, args=({"vary": usual},))
