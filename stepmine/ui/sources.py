"""Choosing where the data comes from. The Data page and every sidebar use the same controls."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from stepmine.data import drawing
from stepmine.data.classic import CLASSICS
from stepmine.data.files import File
from stepmine.data.generators import SHAPES
from stepmine.data.grid import MAX_BYTES
from stepmine.data.roles import Needs
from stepmine.lessons.saved import is_saved, open_saved
from stepmine.lessons.show import Setup
from stepmine.ui.component import envelope, mount
from stepmine.ui.controls import bound, control, fold
from stepmine.ui.table_editor import STARTER, table_editor
from stepmine.ui.text import write
from stepmine.ui.visitor import visitor
from viz import theme

TABS = {
    "shapes": "Shapes",
    "classic": "Classic",
    "upload": "File",
    "drawn": "Draw",
    "typed": "Type",
}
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
    tab = you.tab or ("shapes" if source in SHAPES else "classic" if source in CLASSICS else source)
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
            table_editor(setup.settings["data.table"] or STARTER)


def is_offered(setup: Setup, source: str) -> bool:
    """The Data page has no lesson to suit."""
    return visitor().page == "data" or source in setup.sources


def offers_tab(setup: Setup, tab: str) -> bool:
    """A lesson that takes no shape takes no drawn or typed rows either."""
    return tab in ("classic", "upload") or any(is_offered(setup, name) for name in SHAPES)


def open_tab(tab: str, setup: Setup, needs: Needs | None) -> None:
    you, regression = visitor(), needs is not None and needs.task == "regress"

    def first(usual: str, others: Iterable[str]) -> dict[str, str]:
        return {"data": next((name for name in (usual, *others) if is_offered(setup, name)), usual)}

    if tab == "upload" and you.file is None:
        you.tab = tab
        return
    you.change(
        {
            "shapes": first("line" if regression else "blobs", SHAPES),
            "classic": first("diabetes" if regression else "iris", CLASSICS),
            "upload": {"data": "upload"},
            "drawn": {
                "data": "drawn",
                "data.points": you.content.get("data.points", FIRST_DRAWING),
            },
            "typed": {"data": "typed", "data.table": you.content.get("data.table", STARTER)},
        }[tab]
    )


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


def file_controls(setup: Setup, needs: Needs | None = None) -> None:
    st.file_uploader(
        "CSV, Excel, ODS, ARFF, Orange, JSON, text or a photo",
        key="upload",
        on_change=lambda: receive("upload"),
        max_upload_size=MAX_BYTES // 2**20,
    )
    if setup.file:
        write(f"Using {setup.file.name}. It stays on the computer that runs Stepmine.")
    if opened := fold("Or paste a table", "paste"):
        opened.text_area("Paste, then press Ctrl+Enter", key="paste", on_change=paste)
    wanted = needs is None or "documents" in needs.layouts
    if wanted and (opened := fold("Or paste documents", "documents")):
        opened.text_area(
            "One to a line, then press Ctrl+Enter", key="documents", on_change=paste_documents
        )


def receive(key: str) -> None:
    """An upload is data, or a saved experiment."""
    if upload := st.session_state[key]:
        you, data = visitor(), upload.getvalue()
        with you.reporting():
            if is_saved(data) or you.setup is None:
                you.go(*open_saved(data))
            else:
                you.change({"data": "upload"}, File(upload.name, data))


def paste() -> None:
    if text := st.session_state["paste"]:
        # The byte-order mark leaves no doubt about the encoding.
        visitor().change({"data": "upload"}, File("pasted.txt", text.encode("utf-8-sig")))


def paste_documents() -> None:
    if text := st.session_state["documents"]:
        file = File("pasted.txt", text.encode("utf-8-sig"))
        visitor().change({"data": "upload", "data.layout": "documents"}, file)


def pad(setup: Setup) -> None:
    points = drawing.points(setup.settings["data.points"])
    message = envelope(
        "pad",
        theme=theme.described(),
        points=points,
        classes=drawing.CLASSES,
        most=drawing.MAX_POINTS,
    )
    mount(
        "pad",
        message,
        lambda event: visitor().change({"data.points": drawing.spelt(event["points"])}),
    )
