"""Mounting the player's JavaScript, and the files it hands to the browser."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from stepmine.ui.server import asset
from stepmine.ui.visitor import visitor
from viz.message import as_bytes, pack

Event = dict[str, Any]
Handler = Callable[[Event], None]
LOADER = """
const module = await import(new URL("{}", location.href));
export default module.default;
"""


def envelope(kind: str, body: bytes = b"", **fields: Any) -> bytes:
    return pack({"kind": kind, "body": as_bytes(body), **fields})


def mount(
    key: str,
    message: bytes,
    on_event: Handler = lambda _: None,
    name: str = "",
    script: str = "streamlit.js",
) -> bool:
    """Events with an id are repeated until a message says that it was heard under this `name`.

    True if one was heard only now, in a run that had no callback for it.
    """

    def receive(event: Event | None) -> bool:
        you = visitor()
        if not event or (name and you.heard.get(name) == event.get("id")):
            return False
        if name:
            you.heard[name] = event.get("id", "")
        with you.reporting():
            on_event(event)
        return True

    def callback() -> None:
        # An event can arrive after its component has left the page.
        receive(st.session_state.get(key, {}).get("event"))

    # Plotly's styles do not reach into a shadow root.
    component = st.components.v2.component(
        f"stepmine-{script.removesuffix('.js')}",
        js=LOADER.format(asset(script)),
        isolate_styles=False,
    )
    result = component(key=key, data=message, on_event_change=callback)
    return name == "tab" and receive(result.get("event"))


def editor(kind: str, name: str, on_event: Handler, **fields: Any) -> None:
    """A pad, sheet or box in which the visitor enters data."""
    message = envelope(kind, name=name, heard=visitor().heard.get(name), **fields)
    mount(name, message, on_event, name)


def speaker() -> dict[str, Any]:
    """By which the tab tells a session that knows it from one that may be showing an old link."""
    return {"session": visitor().session, "greeted": visitor().greeted}


def numbered() -> int:
    """Streamlit passes a message on only if it differs from the last."""
    you = visitor()
    you.messages += 1
    return you.messages


def announce(
    query: str,
    digest: str | None = None,
    body: bytes = b"",
    on_event: Handler = lambda _: None,
) -> None:
    """Tell the browser the page's link, and which run the player should be showing, if any."""
    fields = {"page": visitor().page, "query": query, "digest": digest, "id": numbered()}
    mount("aside", envelope("aside", body, **fields, **speaker()), on_event)


def offer(name: str, media_type: str, content: bytes) -> None:
    visitor().download = envelope("file", content, name=name, type=media_type, id=numbered())


def deliver() -> None:
    you = visitor()
    if you.download:
        mount("file", you.download)
        you.download = None
