"""Choosing the target, features and view, and how they are prepared."""

import contextlib

import streamlit as st

from algos import BadInput
from stepmine.data.bins import BINNING
from stepmine.data.generators import SHAPES
from stepmine.data.roles import Needs
from stepmine.data.sources import load
from stepmine.data.table import Table, plain
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.kit.plane import PRINCIPAL
from stepmine.runs.show import Setup
from stepmine.ui.controls import bound, choose_many, control, fold, new_seed, setting
from stepmine.ui.visitor import visitor


def column_controls(setup: Setup, needs: Needs) -> None:
    """Own data has its target and features in view; everything else is behind a fold."""
    table, own = table_of(setup), setup.settings["data"] == "upload" and setup.file is not None
    with st.container(gap="xsmall"):
        if own and table and len(table.sheets) > 1:
            sheet_control(setup, table)
        if own and table:
            role_controls(setup, table, needs.task == "cluster")
    if opened := fold("Columns, scaling and view", "columns"):
        with opened:
            if table and not own:
                role_controls(setup, table, needs.task == "cluster")
            if table and "axes" in setup.settings:
                view_controls(setup, table)
            preparation_controls(setup)
            if own:
                control(setup, "data.decimal")
                st.page_link("pages/data.py", label="See and change how the file is read")


def needs_of(setup: Setup) -> Needs:
    experiment = setup.experiments[0]
    return lesson_named(experiment.lesson).needs_for(experiment.settings)


def table_of(setup: Setup) -> Table | None:
    with contextlib.suppress(BadInput):  # the stage says what is wrong
        return load(setup.experiments[0].settings, setup.file)
    return None


def spelt(names: tuple[str, ...], table: Table) -> list[str]:
    """Names as the table has them. One it lacks stays, so that it can be seen and removed."""
    known = {plain(name): name for name in table.kinds}
    return [name if name in table.kinds else known.get(plain(name), name) for name in names]


def sheet_control(setup: Setup, table: Table) -> None:
    st.selectbox(options=table.sheets, **setting(setup, "data.sheet", table.guesses["sheet"]))


def role_controls(setup: Setup, table: Table, optional: bool) -> None:
    (target,) = spelt((setup.settings["target"],), table)
    unset = f"{table.target} (declared)" if table.target else "None" if optional else "Guess"
    options = list(dict.fromkeys(["", *table.kinds, target]))
    st.selectbox(
        options=options,
        format_func=lambda name: name or unset,
        **setting(setup, "target", target, labels=[unset, *options]),
    )
    features = spelt(setup.settings["features"], table)
    usable = list(dict.fromkeys([*table.of_kind("number", "category", "date", "text"), *features]))
    choose_many(setup, "features", usable, features, placeholder="All that fit")


def view_controls(setup: Setup, table: Table) -> None:
    features = spelt(setup.settings["features"], table) or table.of_kind("number")
    numbers = [
        n
        for n in features
        if table.kinds.get(n) == "number" and n != (setup.settings["target"] or table.target)
    ]
    axes = tuple(spelt(setup.settings["axes"], table))
    if len(numbers) < 3 and not axes:
        return
    views = {"": "Automatic", "principal": "Principal plane", "columns": "Two features"}
    view = "principal" if axes == PRINCIPAL else "columns" if axes else ""
    write = setup.parameters["axes"].write
    choice = setting(
        setup, "axes", view, lambda new: write(numbers[:2]) if new == "columns" else new
    )
    st.selectbox(options=list(views), format_func=views.__getitem__, filter_mode=None, **choice)
    if view == "columns" and len(axes) == 2:
        options = list(dict.fromkeys([*numbers, *axes]))
        for a, label in enumerate(("Across", "Up")):

            def choose(name: str, a: int = a) -> None:
                other = axes[a] if name == axes[1 - a] else axes[1 - a]
                visitor().change({"axes": write((other, name) if a else (name, other))})

            st.selectbox(label, options, **bound(f"axis-{a}", axes[a], choose))


def preparation_controls(setup: Setup) -> None:
    generated = setup.settings["data"] in SHAPES
    binning = BINNING if setup.settings["bins"] or setup.settings["bin_names"] else ["bins"]
    gaps = [] if generated else ["gaps"]
    for key in ("data.flip", "scale", "test_share", *gaps, *binning, "data.seed"):
        if key in setup.settings:
            control(setup, key)
    if generated:
        new_seed(setup, "data.seed", "New data")
