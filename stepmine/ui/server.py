"""What the app adds to Streamlit's web server: its static files, and a content policy."""

import gzip
import hashlib
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stepmine.data.generators import SHAPES
from stepmine.ui.hosts import with_host_check
from viz import theme
from viz.export import PLAYER
from viz.plotly_core import plotly_js

HERE = Path(__file__).parent
TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
FILES = {
    path.name: path
    for folder in (PLAYER, HERE, HERE / "cards")
    for path in sorted(folder.glob("*"))
    if path.suffix in TYPES
}
# The address changes with the content, so browsers may keep a file for good.
VERSION = hashlib.sha256(
    b"".join([version("plotly").encode(), *(path.read_bytes() for path in FILES.values())])
).hexdigest()[:10]

# The backstop behind escaping: whatever gets into the page, it cannot reach another host.
POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
    "worker-src 'self' blob:; form-action 'self'; base-uri 'self'; object-src 'none'"
)


def asset(name: str) -> str:
    """Relative, so that it also works under a sub-path."""
    return f"stepmine-assets/{VERSION}/{name}"


def thumbnail(name: str) -> bytes:
    """A generator's own output, in miniature."""
    shape = SHAPES[name]
    frame = (
        replace(shape, written=None)
        .table(
            60 if shape.regression else 170,
            np.random.default_rng(0),
            **{"dimensions": 2} if name == "spheres" else {},
        )
        .frame
    )
    groups = np.zeros(len(frame), int) if shape.regression else frame["class"].cat.codes.to_numpy()
    xy = frame.iloc[:, [0, -1] if shape.regression else [0, 1]].to_numpy()
    xy = (xy - (xy.max(axis=0) + xy.min(axis=0)) / 2) / np.ptp(xy, axis=0).max() * (42, -42) + 25
    dots = (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="1.4" fill="{theme.colour(int(g))}"/>'
        for (x, y), g in zip(xy, groups, strict=True)
    )
    if name in ("blocks", "topics"):
        cells = np.argwhere(frame.iloc[:12, :12].to_numpy() > 2 * (name == "blocks"))
        dots = (
            f'<rect x="{4 + 3.5 * c}" y="{4 + 3.5 * r}" width="3" height="3" '
            f'fill="{theme.colour(int(groups[r]))}"/>'
            for r, c in cells
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 50 50">{"".join(dots)}</svg>'
    ).encode()


MAKERS = (
    {name: path.read_bytes for name, path in FILES.items()}
    | {f"{name}.svg": partial(thumbnail, name) for name in SHAPES}
    | {"plotly.min.js": plotly_js}
)


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(MAKERS[name](), 5)


async def serve_asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in MAKERS:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(compressed(name), headers=headers, media_type=TYPES[Path(name).suffix])


def with_policy(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = POLICY
            await send(message)

        await app(scope, receive, sending)

    return guarded


BASE = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/"))])
ROUTES = [Route(BASE + "/stepmine-assets/{version}/{name}", serve_asset)]
MIDDLEWARE = [Middleware(with_policy), Middleware(with_host_check)]
