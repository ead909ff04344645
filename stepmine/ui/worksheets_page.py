"""The page that makes printable exercises, and solves a typed one."""

from dataclasses import replace

import streamlit as st

from algos import BadInput
from algos.core.params import Choice, Param, Switch
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.keys import SEED
from stepmine.lessons.links import read_settings, to_query, write_settings
from stepmine.ui.case import case_controls
from stepmine.ui.columns import column_controls
from stepmine.ui.component import announce
from stepmine.ui.controls import algorithm_controls
from stepmine.ui.table_editor import table_editor
from stepmine.ui.text import alert, heading, write
from stepmine.ui.visitor import visitor
from stepmine.worksheets.printing import PART
from stepmine.worksheets.sheets import (
    VARIANTS,
    drawn,
    exercises,
    solved,
    students_in,
    with_worksheets,
)

PREVIEWED = 3


def worksheets_page() -> None:
    you, titles = visitor(), {name: lesson_named(name).text.title for name in with_worksheets()}
    declared: dict[str, Param] = {
        "lesson": Choice("Lesson", "", titles, default="kmeans"),
        "seed": SEED,
        "variants": VARIANTS,
        "part": replace(PART, default="exercises"),
        "own": Switch("Own table", "Solve a table that is typed on the page.", default=False),
    }
    if you.address or "sheet-lesson" not in st.session_state:
        for key, value in read_settings(declared, you.address, you.problems).items():
            st.session_state[f"sheet-{key}"] = value
        you.address = {}

    with st.sidebar:
        lesson = st.selectbox(
            "Lesson", list(titles), format_func=titles.__getitem__, key="sheet-lesson"
        )
        part = st.selectbox(
            PART.label,
            list(PART.options),
            format_func=PART.options.__getitem__,
            key="sheet-part",
            help=PART.help,
        )
        own = st.toggle("Solve a table that I type", key="sheet-own")
        seed = st.number_input(
            "Seed",
            0,
            int(SEED.high),
            key="sheet-seed",
            disabled=own,
            help="The same seed gives the same exercises.",
        )
        count = st.number_input(
            VARIANTS.label,
            1,
            int(VARIANTS.high),
            key="sheet-variants",
            disabled=own,
            help=VARIANTS.help,
        )
        listed = st.text_area(
            "Or deal to these students",
            disabled=own,
            placeholder="One id to a line",
            help="Each gets a sheet of their own. The list is not kept, nor put in the link.",
        )
        experiment = typed_problem(lesson, seed) if own else None

    top, problems = st.container(horizontal=True, vertical_alignment="center"), you.problems
    try:
        students = sorted(students_in(listed), key=str.casefold) if listed.strip() else []
        count = len(students) or count
        first = min(count, PREVIEWED), part, students[:PREVIEWED]
        preview = solved(experiment, part) if experiment else exercises(lesson, seed, *first)
    except BadInput as problem:
        problems, preview = [*problems, str(problem)], None
    with st.container():
        alert(problems)
    if preview:
        partial = not own and count > PREVIEWED
        with top:
            whole = (lambda: exercises(lesson, seed, count, part, students)) if partial else preview
            st.download_button(
                "Download",
                whole,
                f"{lesson}-{part}.html",
                "text/html",
                on_click="ignore",
                type="primary",
            )
            write(
                f"The first {PREVIEWED} are shown; the download has all {count}."
                if partial
                else PART.help
            )
        st.iframe(preview, height=620, alt="The worksheet")
    settings = {
        "lesson": lesson,
        "seed": seed,
        "variants": st.session_state["sheet-variants"],
        "part": part,
        "own": own or None,
    }
    announce(to_query(write_settings(declared, settings)))


def typed_problem(lesson: str, seed: int) -> Experiment:
    """Starts as a drawn exercise, to be typed over."""
    you = visitor()
    kept, name = you.setup, f"sheet-{lesson}"
    if not isinstance(kept, Experiment) or kept.lesson != lesson:
        left = you.memory.left.get(name)
        kept = Experiment.parse(left)[0] if left else drawn(lesson, seed, 1)[0][0]
    you.setup, you.memory.left[name] = kept, kept.link
    heading("Your table")
    table_editor(kept.settings["data.table"], f"table-{lesson}")
    column_controls(kept, lesson_named(lesson).needs)
    heading(lesson_named(lesson).text.title)
    algorithm_controls(kept, lesson_named(lesson).parameters_for(kept.settings))
    case_controls(kept)
    return kept
