"""The page on which data is chosen, checked and corrected."""

import streamlit as st

from algos import BadInput
from stepmine.data.classic import CLASSICS
from stepmine.data.options import OPTIONS
from stepmine.data.sources import SOURCE, load
from stepmine.data.table import KINDS, Table, counted
from stepmine.lessons.catalogue import page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.keys import is_about_data
from stepmine.lessons.links import to_query
from stepmine.ui.columns import preparation_controls, role_controls, sheet_control
from stepmine.ui.component import announce
from stepmine.ui.controls import bound, control
from stepmine.ui.look import Look, lesson_titles, look_at, view_link
from stepmine.ui.messages import report, show_notes
from stepmine.ui.sources import source_controls
from stepmine.ui.text import heading, write
from stepmine.ui.visitor import visitor


def data_page() -> None:
    you = visitor()
    if you.setup is None:
        # The data settings are held in an experiment; any lesson will do, as it is never run.
        asked = {key: value for key, value in you.address.items() if is_about_data(key)}
        if you.address:  # going Back from a lesson, Streamlit gives a bare address
            look_at(you.address.get("view"))
        if "data" not in asked:
            asked = {} if you.memory.data else {"data": "iris"}
        you.open_link("data", Experiment.applicable({"lesson": "kmeans"} | asked))
    setup = you.setup
    assert isinstance(setup, Experiment)
    table, fault = None, None
    try:
        table = load(setup.settings, setup.file)
    except BadInput as problem:
        fault = problem

    choices, understood = st.container(key="data-page").columns([1, 2.4], gap="large")
    with choices, st.container(gap="xsmall"):
        heading("Source")
        source_controls(setup)
    with understood:
        with st.container():
            report(fault)
        if table:
            describe(setup, table)
    with choices, st.container(key="choices", gap="xsmall"):
        reading_controls(setup, table)
        heading("Preparing")
        if table:
            role_controls(setup, table, optional=True)
        preparation_controls(setup)
    announce(to_query(setup.data_link | view_link()))


def reading_controls(setup: Experiment, table: Table | None) -> None:
    keys = [f"data.{name}" for name in OPTIONS if f"data.{name}" in setup.settings]
    if not keys:
        return
    heading("Reading")
    for key in keys:
        option = key.removeprefix("data.")
        if option == "sheet" and table and table.sheets:
            sheet_control(setup, table)
        elif option == "kinds" and table:
            kind_controls(setup, table)
        elif (
            table is None
            or option not in ("sheet", "encoding", "separator")
            or option in table.guesses
        ):
            control(setup, key)


def kind_controls(setup: Experiment, table: Table) -> None:
    across = st.columns([3, 2])
    name = across[0].selectbox("Read this column", list(table.kinds), key="retyped")

    def retype(kind: str) -> None:
        kinds = dict(setup.settings["data.kinds"]) | {name: kind}
        visitor().change({"data.kinds": setup.parameters["data.kinds"].write(kinds.items())})

    across[1].selectbox("Kind", KINDS, filter_mode=None, **bound("kind", table.kinds[name], retype))


def describe(setup: Experiment, table: Table) -> None:
    source = setup.settings["data"]
    name = setup.file.name if setup.file else SOURCE.options[source]
    write(f"{name}: {counted(len(table), 'row')}, {counted(len(table.kinds), 'column')}", "title")
    if source in CLASSICS:
        write(f"{CLASSICS[source].credit} {CLASSICS[source].licence}")
    if setup.file:
        write(
            "Read with "
            + ", ".join(f"{option}: {value}" for option, value in table.guesses.items())
            + "."
        )
    with st.container(gap="xsmall"):
        show_notes(table.notes, "table")
    titles = lesson_titles()
    st.selectbox(
        "Watch it with",
        list(titles),
        format_func=titles.__getitem__,
        placeholder="Choose a lesson",
        width=320,
        **bound("onward", None, lambda lesson: watch(setup, lesson)),
    )
    Look(setup, table).show()


def watch(setup: Experiment, lesson: str) -> None:
    you = visitor()
    you.memory.amend(setup, setup)
    you.destination = page_of()[lesson]
    you.open_link(you.destination, {"lesson": lesson})
