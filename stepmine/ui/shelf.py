"""Visitors' files, in memory, where they outlast a session.

Each lies under a secret that only its browser tab knows. A link holds just the fingerprint, which
alone fetches nothing.
"""

import asyncio
import contextlib
import secrets
import time
from collections.abc import AsyncIterator

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from streamlit.runtime import Runtime

from stepmine.data.cache import Cache, expire, forget
from stepmine.data.files import File
from stepmine.data.grid import MAX_BYTES
from stepmine.runs.memory import give_back
from stepmine.runs.worker import dismiss_idle
from stepmine.ui.server import BASE

SECRET_LENGTH = 32
LONGEST_NAME = 255
GONE, SWEEP = 120, 15  # seconds: after which a tab that is not connected has left; between checks

_files: Cache[File] = Cache(300 * 2**20, max_items=2000)
_tabs: dict[str, dict[str, float]] = {}  # by secret, each session and when it was last connected


def new_secret() -> str:
    return secrets.token_hex(SECRET_LENGTH // 2)


def is_secret(text: object) -> bool:
    return isinstance(text, str) and len(text) == SECRET_LENGTH


def put(secret: str, file: File) -> None:
    _files.put((secret, file.fingerprint), file, len(file.data))


def get(secret: str, fingerprint: str) -> File | None:
    return _files.get((secret, fingerprint))


def remove(secret: str, fingerprint: str) -> None:
    _files.drop(lambda key, _: key == (secret, fingerprint))
    forget(fingerprint)


async def serve_files(request: Request) -> Response:
    """The tab fetches its own copy of an upload, and sends a paste or a file the server lost."""
    # In a header, the secret stays out of logs, and no other site's page can send it.
    secret, asked = request.headers.get("Stepmine-Tab", ""), request.query_params
    if not is_secret(secret):
        return Response(status_code=403)
    if request.method != "PUT":
        file = get(secret, asked.get("fingerprint", ""))
        headers = {"Cache-Control": "no-store", "Content-Type": "application/octet-stream"}
        return Response(file.data, headers=headers) if file else Response(status_code=204)
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > MAX_BYTES:
                return Response(status_code=413)
    except ClientDisconnect:
        return Response(status_code=400)
    file = File(asked.get("name", "")[:LONGEST_NAME], bytes(data))
    await asyncio.to_thread(put, secret, file)
    return PlainTextResponse(file.fingerprint)


def attend(secret: str, session: str) -> None:
    """This session of Streamlit's is the tab's."""
    _tabs.setdefault(secret, {})[session] = time.monotonic()


def clear_up() -> None:
    """Drops the sessions and files of tabs that have gone, and whatever else is old."""
    runtime, now, held = Runtime.instance(), time.monotonic(), len(_files.items)
    for secret, sessions in list(_tabs.items()):
        for session, seen in list(sessions.items()):
            if runtime.is_active_session(session):
                sessions[session] = now
            elif now - seen > GONE:
                runtime.close_session(session)
                del sessions[session]
        if not sessions:
            del _tabs[secret]
    for key, entry in list(_files.items.items()):
        assert isinstance(key, tuple)
        if key[0] not in _tabs and time.time() - entry.used > GONE:
            remove(*key)
    expire()
    dismiss_idle()
    if len(_files.items) < held:
        give_back()


@contextlib.asynccontextmanager
async def expiring(_: object) -> AsyncIterator[None]:
    """While the app runs, this is done even if no one comes."""

    async def sweep() -> None:
        while True:
            await asyncio.sleep(SWEEP)
            clear_up()

    sweeper = asyncio.create_task(sweep())
    yield
    sweeper.cancel()


SHELF = Route(BASE + "/stepmine-files", serve_files, methods=["GET", "PUT"])
