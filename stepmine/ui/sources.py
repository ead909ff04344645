"""Choosing where the data comes from. The Data page and every sidebar use the same controls."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from stepmine.data import drawing
from stepmine.data.baskets import BASKETS
from stepmine.data.classic import CLASSICS
from stepmine.data.documents import DOCUMENTS
from stepmine.data.generators import SHAPES
from stepmine.data.graphs import GRAPH
from stepmine.data.roles import Needs
from stepmine.data.sources import OWN
from stepmine.runs.show import Setup
from stepmine.ui.columns import needs_of
from stepmine.ui.component import editor
from stepmine.ui.controls import bound, control
from stepmine.ui.memory import tab_of
from stepmine.ui.table_editor import STARTER, table_editor
from stepmine.ui.text import write
from stepmine.ui.uploads import file_controls
from stepmine.ui.visitor import visitor
from viz import theme

TABS = {
    "shapes": "Shapes",
    "classic": "Classic",
    "upload": "File",
    "drawn": "Draw",
    "typed": "Type",
}
KIND_STARTERS = [kind.starter for kind in (BASKETS, DOCUMENTS, GRAPH)]
FIRST_DRAWING = drawing.spelt(
    [
        (2, 7, 0),
        (2.6, 8, 0),
        (3.2, 6.8, 0),
        (1.8, 6, 0),
        (7, 3, 1),
        (7.8, 2.2, 1),
        (6.4, 2, 1),
        (8, 3.6, 1),
    ]
)


def source_controls(setup: Setup, needs: Needs | None = None) -> None:
    you, source = visitor(), setup.settings["data"]
    tab = you.tab or tab_of(source)
    st.segmented_control(
        "Source",
        [name for name in TABS if name == tab or offers_tab(setup, name)],
        format_func=TABS.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **bound("source", tab, lambda new: open_tab(new, setup, needs)),
    )
    with st.container(gap="xsmall"):
        if tab == "shapes":
            shape_controls(setup)
        elif tab == "classic":
            choose = bound("classic", source, lambda name: you.change({"data": name}))
            st.selectbox(
                "Classic set",
                [name for name in CLASSICS if name == source or is_offered(setup, name)],
                format_func=lambda name: CLASSICS[name].title,
                label_visibility="collapsed",
                filter_mode=None,
                **choose,
            )
            write(CLASSICS[source].description)
        elif tab == "upload":
            file_controls(setup, needs)
        elif tab == "drawn":
            pad(setup)
        else:
            table_editor(setup.settings["data.table"])


def is_offered(setup: Setup, source: str) -> bool:
    """The Data page has no lesson to suit."""
    return visitor().page == "data" or source in setup.sources


def offers_tab(setup: Setup, tab: str) -> bool:
    """Only points can be drawn, and a photo can be neither generated nor typed."""
    if tab == "drawn" and starter(setup):
        return False
    return tab in ("classic", "upload") or any(is_offered(setup, name) for name in SHAPES)


def starter(setup: Setup) -> str:
    kind = needs_of(setup).kind
    return kind.starter if kind else ""


def open_tab(tab: str, setup: Setup, needs: Needs | None) -> None:
    you, regression = visitor(), needs is not None and needs.task == "regress"

    def first(usual: str, others: Iterable[str]) -> dict[str, str]:
        return {"data": next((name for name in (usual, *others) if is_offered(setup, name)), usual)}

    if tab == "upload":
        if you.memory.files:
            you.switch(you.link_of([*you.memory.files][-1]))
        you.tab = None if you.memory.files else tab
        return
    fresh = {
        "shapes": first("line" if regression else "blobs", SHAPES),
        "classic": first("diabetes" if regression else "iris", CLASSICS),
        "drawn": {"data": "drawn", "data.points": FIRST_DRAWING},
        "typed": {"data": "typed", "data.table": starter(setup) or STARTER},
    }[tab]
    kept = you.memory.sources.get(tab, fresh)
    if tab == "typed" and kept.get("data.table") in (STARTER, *KIND_STARTERS):  # never typed over
        kept = fresh
    if tab != tab_of(setup.settings["data"]):
        you.switch(kept if tab in OWN or is_offered(setup, kept["data"]) else fresh)
    you.tab = None


def shape_controls(setup: Setup) -> None:
    source = setup.settings["data"]
    with st.container(key="shapes", horizontal=True, gap="xxsmall"):
        for name, shape in SHAPES.items():
            if name == source or is_offered(setup, name):
                kind: Any = "primary" if name == source else "secondary"
                st.button(
                    shape.title,
                    f"shape-{name}",
                    on_click=visitor().change,
                    args=({"data": name},),
                    type=kind,
                )
    params = SHAPES[source].parameters
    keys = ["rows", *(f"data.{name}" for name, param in params.items() if not param.advanced)]
    for key in keys:
        control(setup, key)


def pad(setup: Setup) -> None:
    points = drawing.points(setup.settings["data.points"])
    editor(
        "pad",
        "pad",
        lambda event: visitor().change({"data.points": drawing.spelt(event["points"])}),
        theme=theme.described(),
        points=points,
        classes=drawing.CLASSES,
        most=drawing.MAX_POINTS,
    )
