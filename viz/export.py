"""Files made from the player: a page that plays offline, and a GIF of frames it drew."""

import base64
import gzip
import html
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from viz.plotly_core import plotly_js

PLAYER = Path(__file__).parent / "player"
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data: blob:; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
<main><h1>{title}</h1></main>
<script type="application/json" id="parts">{parts}</script>
<script type="importmap">{modules}</script>
<script type="module">import "stepmine/standalone.js";</script>
</html>
"""


def page(title: str, show: bytes, aside: bytes) -> str:
    """One self-contained HTML file. Data enters it only as base64, so it cannot become markup."""
    modules = {}
    for path in sorted(PLAYER.glob("*.js")):
        # A module in a data URL has no folder for "./" to start from.
        source = re.sub(rb'from "\./', b'from "stepmine/', path.read_bytes())
        modules[f"stepmine/{path.name}"] = "data:text/javascript;base64," + _base64(source)
    parts = {"plotly": plotly_js(), "show": show, "aside": aside}
    return PAGE.format(
        policy=POLICY,
        title=html.escape(title),
        style="".join(
            (PLAYER / f"{name}.css").read_text("utf-8") for name in ("player", "standalone")
        ),
        parts=json.dumps({k: _base64(gzip.compress(v, 5, mtime=0)) for k, v in parts.items()}),
        modules=json.dumps({"imports": modules}),
    )


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def gif_frame(url: str) -> bytes:
    """A PNG data URL as a PNG of at most 255 colours, which takes little room while it waits."""
    picture = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])), formats=["PNG"])
    out = io.BytesIO()
    picture.convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE).save(out, "PNG")
    return out.getvalue()


def gif(frames: Sequence[bytes], milliseconds: int) -> bytes:
    """The last frame stays longer, so that the result can be read."""
    first, *rest = (Image.open(io.BytesIO(frame)) for frame in frames)
    durations = [milliseconds] * len(rest) + [max(milliseconds, 2500)]
    out = io.BytesIO()
    first.save(out, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return out.getvalue()
