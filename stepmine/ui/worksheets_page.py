"""The page that makes printable exercises, and solves a typed one."""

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
from stepmine.worksheets.sheets import VARIANTS, drawn, exercises, solved, with_worksheets

PREVIEWED = 3


def worksheets_page() -> None:
    you, titles = visitor(), {name: lesson_named(name).text.title for name in with_worksheets()}
    declared: dict[str, Param] = {
        "lesson": Choice("Lesson", "", titles, default="kmeans"),
        "seed": SEED,
        "variants": VARIANTS,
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
        experiment = typed_problem(lesson, seed) if own else None

    top, problems = st.container(horizontal=True, vertical_alignment="center"), you.problems
    try:
        preview = (
            solved(experiment) if experiment else exercises(lesson, seed, min(count, PREVIEWED))
        )
    except BadInput as problem:
        problems, preview = [*problems, str(problem)], None
    with st.container():
        alert(problems)
    if preview:
        partial = not own and count > PREVIEWED
        with top:
            whole = (lambda: exercises(lesson, seed, count)) if partial else preview
            st.download_button(
                "Download to print",
                whole,
                f"{lesson}-worksheet.html",
                "text/html",
                on_click="ignore",
                type="primary",
            )
            write(
                f"The first {PREVIEWED} are shown; the download has all {count}."
                if partial
                else "Exercises come first, then the solutions, each on its own page."
            )
        st.iframe(preview, height=620, alt="The worksheet")
    settings = {"lesson": lesson, "seed": seed, "variants": count, "own": own or None}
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
