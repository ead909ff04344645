"""The server's side of what a browser tab keeps (viz/player/tab.js)."""

from typing import Any

import streamlit as st

from stepmine.lessons.links import from_query
from stepmine.ui import shelf
from stepmine.ui.component import Event, mount, numbered, speaker
from stepmine.ui.memory import Memory, source_of
from stepmine.ui.visitor import visitor
from viz.message import pack


def state() -> dict[str, Any]:
    you = visitor()
    waiting = {"waiting": you.is_waiting, "wanted": you.wanted, "heard": you.heard.get("tab")}
    return speaker() | waiting | {"secret": you.secret, "memory": you.memory}


def tell_tab(key: str, told: bytes = b"") -> bytes:
    """Once before the page, so that a long run holds nothing up, and again if the page has news."""
    news = state()
    if (packed := pack(news)) == told:
        return told
    # A new session has no callbacks in its first run, which is when a tab's greeting comes.
    if mount(key, pack(news | {"id": numbered()}), on_event, "tab", "tab.js"):
        st.rerun()
    return packed


def on_event(event: Event) -> None:
    you = visitor()
    if event["type"] == "resent":
        if (fingerprint := you.wanted) != event["fingerprint"] or not fingerprint:
            return
        assert you.setup is not None
        if file := you.file(fingerprint):
            if fingerprint == source_of(you.setup.link):  # and not the file to predict
                you.show(you.setup.changed({}, file))
        elif fingerprint == source_of(you.setup.link):
            del you.memory.files[fingerprint]
        else:
            you.discard(fingerprint)
            you.problems = ["The file to predict is no longer here. Upload it again."]
    elif not you.greeted:
        you.greeted, kept = True, event["kept"]
        if kept and kept["session"] != you.session and shelf.is_secret(kept["secret"]):
            memory, address = Memory.read(kept["memory"]), from_query(event["address"])
            you.restore(memory, kept["secret"], address, event["isOwnAddress"])
