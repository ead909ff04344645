"""The page of a family of lessons."""

import streamlit as st

from stepmine.lessons.catalogue import lesson_named, lessons
from stepmine.lessons.experiment import Experiment
from stepmine.ui.case import case_controls
from stepmine.ui.columns import column_controls, needs_of
from stepmine.ui.controls import algorithm_controls, bound, preset_control
from stepmine.ui.sources import source_controls
from stepmine.ui.stage import stage
from stepmine.ui.text import heading
from stepmine.ui.vary import vary_controls
from stepmine.ui.visitor import visitor


def lesson_page(page: str) -> None:
    you, family = visitor(), {lesson.id: lesson.text.title for lesson in lessons(page)}
    if you.setup is None:
        you.open_lesson(page, you.address)
        if you.destination:
            st.rerun()
    experiment = you.setup
    assert isinstance(experiment, Experiment)
    lesson = lesson_named(experiment.lesson)
    st.set_page_config(page_title=f"{lesson.text.title} · Stepmine")

    st.pills(
        "Lesson",
        list(family),
        format_func=family.__getitem__,
        required=True,
        wrap=False,
        label_visibility="collapsed",
        **bound("lesson", lesson.id, lambda name: you.open_link(page, {"lesson": name})),
    )
    needs = needs_of(experiment)
    with st.sidebar:
        preset_control(experiment)
        heading("Data")
        source_controls(experiment, needs)
        column_controls(experiment, needs)
        heading(lesson.text.title)
        algorithm_controls(experiment, lesson.parameters_for(experiment.settings))
        case_controls(experiment)
        vary_controls(experiment)
    stage(experiment)
