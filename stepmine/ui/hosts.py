"""Which names the server answers to, and whose pages may open a session."""

from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOOPBACK = ("127.0.0.1", "localhost", "::1")
REFUSAL = (
    "Stepmine does not answer to the name {name}. To let it, start it with the environment "
    "variable STREAMLIT_SERVER_ALLOWED_HOSTS={name}, or on a public address with "
    "`stepmine serve --host 0.0.0.0`."
)


def name_in(address: str) -> str:
    try:
        return (urlsplit(address).hostname or "").rstrip(".")
    except ValueError:
        return ""


def answers_to(name: str) -> bool:
    """On the loopback address only its own names, so that no other site's can be pointed at it."""
    listed = st.get_option("server.allowedHosts")
    usual = LOOPBACK if st.get_option("server.address") in LOOPBACK else ["*"]
    return any(fnmatchcase(name, pattern.lower().rstrip(".")) for pattern in listed or usual)


def may_connect(origin: str | None, host: str) -> bool:
    """Streamlit would refuse the others too, but only after looking up its own public address."""
    if (
        origin is None
        or origin.partition("://")[2] == host
        or not st.get_option("server.enableCORS")
    ):
        return True
    listed = (
        one if "//" in one else f"//{one}" for one in st.get_option("server.corsAllowedOrigins")
    )
    return name_in(origin) in ("localhost", "127.0.0.1", *map(name_in, listed))


def with_host_check(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] in ("http", "websocket"):
            headers = Headers(scope=scope)
            host = headers.get("host", "")
            known = answers_to(name := name_in(f"//{host}"))
            if scope["type"] == "http" and not (known or scope["path"].endswith("/health")):
                answer = PlainTextResponse(REFUSAL.format(name=name), 403)
            if scope["type"] == "websocket" and not (
                known and may_connect(headers.get("origin"), host)
            ):
                answer = WebSocketClose(1008)
        await answer(scope, receive, send)

    return guarded
