"""What is made from the player: a page that plays offline, a notebook's output, and a GIF."""

import base64
import gzip
import html
import io
import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from PIL import Image

from viz.markup import Html, tag
from viz.plotly_core import plotly_js

PLAYER = Path(__file__).parent / "player"
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' blob:; style-src 'unsafe-inline'; "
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
{body}
<script type="application/json" id="parts">{parts}</script>
<script>{start}</script>
</html>
"""
# Where a notebook will not run scripts, its sanitiser drops the frame and leaves the words.
FRAME = (
    '<iframe class="stepmine-frame" title="{title}" allow="fullscreen" '
    'style="width: 100%; height: {height}px; border: 0" srcdoc="{page}">'
    "{title}: run this cell, or trust the notebook, to see the player.</iframe>"
)
FRAME_HEIGHT = 540  # with a short cell above it, this fits a laptop's JupyterLab
IMPORTED = re.compile(r'(?:(?<=from ")|(?<=await import\("))\./([\w-]+\.js)')


def page(title: str, show: bytes, aside: bytes) -> str:
    """One self-contained HTML file. Data enters it only as base64, so it cannot become markup."""
    style = (PLAYER / "standalone.css").read_text("utf-8")
    return document(title, style, tag("main", tag("h1", title)), show, aside)


def document(title: str, style: str, body: Html, show: bytes, aside: bytes = b"") -> str:
    """Without an `aside` there is no player, and `show` holds the body's stills (stills.js)."""
    parts = _player_parts() | {"show": _packed(show), "aside": _packed(aside)}
    return PAGE.format(
        policy=POLICY,
        title=html.escape(title),
        style=style,
        body=body,
        parts=json.dumps(parts),
        start=_script("standalone.js"),
    )


def framed(title: str, page: str) -> str:
    """A page as a notebook's output, whose keys and styles stay apart from the others'.

    Each has its own copy of the player, since any other cell may be cleared or deleted.
    """
    return FRAME.format(title=html.escape(title), height=FRAME_HEIGHT, page=html.escape(page))


@cache
def _player_parts() -> dict[str, str]:
    names = ["standalone.js"]
    for name in names:  # it grows
        found = IMPORTED.findall((PLAYER / name).read_text("utf-8"))
        names += [new for new in dict.fromkeys(found) if new not in names]
    modules = {f"stepmine/{name}": _script(name) for name in names[1:]}
    player = {"style": (PLAYER / "player.css").read_text("utf-8"), "modules": modules}
    return {"plotly": _packed(plotly_js()), "player": _packed(json.dumps(player).encode())}


def _script(name: str) -> str:
    """A module in a blob has no folder for "./" to start from."""
    return IMPORTED.sub(r"stepmine/\1", (PLAYER / name).read_text("utf-8"))


def _packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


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
