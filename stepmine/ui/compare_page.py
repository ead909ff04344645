"""The page that plays two to four runs side by side."""

import streamlit as st

from stepmine.lessons.catalogue import lesson_named
from stepmine.runs.comparison import Comparison
from stepmine.runs.comparisons import PANES
from stepmine.ui.columns import column_controls, needs_of
from stepmine.ui.controls import algorithm_controls, control, preset_control
from stepmine.ui.sources import source_controls
from stepmine.ui.stage import stage
from stepmine.ui.text import heading
from stepmine.ui.visitor import visitor


def compare_page() -> None:
    you = visitor()
    if you.setup is None:
        with you.reporting():
            you.open_link("compare", you.unless_misfiled("compare", you.address))
    if you.setup is None:
        you.open(Comparison.parse({})[0], problems=you.problems)
    comparison = you.setup
    assert isinstance(comparison, Comparison)
    lessons = [lesson_named(experiment.lesson) for experiment in comparison.experiments]

    needs = needs_of(comparison)

    with st.sidebar:
        preset_control(comparison)
        heading("Data, for every pane")
        source_controls(comparison, needs)
        column_controls(comparison, needs)
        for i, (pane, lesson) in enumerate(zip(PANES, lessons, strict=False)):
            heading(f"Pane {pane}")
            control(comparison, f"{pane}.lesson")
            own = lesson.parameters_for(comparison.experiments[i].settings)
            control(comparison, f"{pane}.scale")
            algorithm_controls(comparison, own, f"{pane}.")
            if len(lessons) > 2:
                st.button(
                    f"Remove pane {pane}",
                    on_click=you.adopt,
                    args=(comparison.resized(i),),
                    width="stretch",
                )
        if len(lessons) < len(PANES):
            st.button(
                "Add a pane", on_click=lambda: you.adopt(comparison.resized()), width="stretch"
            )
    stage(comparison)
