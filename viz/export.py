"""What is made from the player: a page that plays offline, a notebook's output, and a GIF."""

import base64
import html
import io
import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from PIL import Image

from viz.plotly_core import plotly_js
from viz.screen import Parts, Played, Screen, View

PLAYER = Path(__file__).parent / "player"
PAGE_STYLE = (PLAYER / "standalone.css").read_text("utf-8")
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' blob:{more}; style-src 'unsafe-inline'; "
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
    """A page of one frozen run."""
    return screen_page(Screen.of(title, [View([Played(show, aside)])]))


def screen_page(screen: Screen) -> str:
    body = f"<main><h1>{html.escape(screen.title)}</h1></main>"
    return document(screen.title, "single.js", screen.name, screen.parts, body, PAGE_STYLE)


def document(
    title: str,
    entry: str,
    data: object,
    parts: Mapping[str, bytes],
    body: str,
    style: str,
    folder: str = "",
) -> str:
    """An HTML file that calls the module `entry` with `data` and a way to get parts.

    It holds `parts` and the player. With a `folder`, it looks there for the player and for any
    part that it lacks: see `part_files`. Only `body` and `style` are trusted as markup.
    """
    names, player = player_parts(entry)
    held = {**parts, **({} if folder else player)}
    start = {"names": names, "entry": f"stepmine/{entry}", "data": data, "folder": folder}
    start["parts"] = {name: _base64(content) for name, content in held.items()}
    return PAGE.format(
        policy=POLICY.format(more=" 'self' file:" * bool(folder)),
        title=html.escape(title),
        style=style,
        body=body,
        parts=json.dumps(start).replace("<", "\\u003c"),
        start=_script("standalone.js"),
    )


def part_files(parts: Mapping[str, bytes]) -> dict[str, bytes]:
    """By file name, what a page's `folder` holds for these parts."""
    return {
        f"{name}.js": f'document.currentScript.content="{_base64(content)}"'.encode()
        for name, content in parts.items()
    }


def framed(title: str, page: str) -> str:
    """A page as a notebook's output, whose keys and styles stay apart from the others'.

    Each has its own copy of the player, since any other cell may be cleared or deleted.
    """
    return FRAME.format(title=html.escape(title), height=FRAME_HEIGHT, page=html.escape(page))


@cache
def player_parts(entry: str) -> tuple[dict[str, str], Parts]:
    """Plotly, and the module `entry` with all that it imports: their names, and the parts."""
    names, parts = [entry], Parts()
    for name in names:  # it grows
        found = IMPORTED.findall((PLAYER / name).read_text("utf-8"))
        names += [new for new in dict.fromkeys(found) if new not in names]
    modules = {f"stepmine/{name}": _script(name) for name in names}
    player = json.dumps({"style": (PLAYER / "player.css").read_text("utf-8"), "modules": modules})
    return {"plotly": parts.add(plotly_js()), "player": parts.add(player.encode())}, parts


def _script(name: str) -> str:
    """A module in a blob has no folder for "./" to start from."""
    return IMPORTED.sub(r"stepmine/\1", (PLAYER / name).read_text("utf-8"))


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
