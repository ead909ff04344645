"""A screen for a player with no server: its runs as named, compressed parts.

A part is named after its content, so screens that share a run share its parts, and a browser may
keep one for good. viz/player/screens.js plays them.
"""

import gzip
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Parts(dict[str, bytes]):
    """Gzipped contents by name."""

    def add(self, content: bytes) -> str:
        name = hashlib.sha256(content).hexdigest()[:20]
        if name not in self:
            self[name] = gzip.compress(content, 6, mtime=0)
        return name


class Played(NamedTuple):
    """One run's messages. The first two make its picture; the rest are read when wanted."""

    show: bytes
    aside: bytes
    models: bytes = b""
    workings: bytes = b""  # of every item that can be followed


class View(NamedTuple):
    """A run and its variants, in the order of the sliders' stops."""

    runs: Sequence[Played]
    opens: int = 0  # which of them
    preset: str = ""
    title: str = ""
    claim: str = ""


@dataclass(frozen=True)
class Screen:
    title: str
    name: str  # of the part that lists the others
    parts: Parts

    @classmethod
    def of(cls, title: str, views: Sequence[View], opens: int = 0) -> "Screen":
        parts = Parts()

        def named(run: Played) -> dict[str, str]:
            return {kind: parts.add(content) for kind, content in run._asdict().items() if content}

        listed = [view._asdict() | {"runs": [*map(named, view.runs)]} for view in views]
        return cls(title, parts.add(json.dumps({"views": listed, "opens": opens}).encode()), parts)
