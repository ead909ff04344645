"""Drawn points, spelt compactly enough for a link.

Each point is five characters: x and y in hundredths as two base-36 digits each, then its class.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algos.core.params import Text
from stepmine.data.files import File

MAX_POINTS = 5000
CLASSES = 8


@dataclass(frozen=True)
class Drawing(Text):
    @property
    def expects(self) -> str:
        return f"a drawing of at most {MAX_POINTS:,} points, as a copied link spells it"

    def allows(self, value: Any) -> bool:
        return re.fullmatch(rf"(?:[0-9a-z]{{4}}[1-{CLASSES}]){{0,{MAX_POINTS}}}", value) is not None


def spelt(points: Iterable[Sequence[float]]) -> str:
    """From (x, y, class) with x and y from 0 to 10 and classes from 0."""

    def digits(value: float) -> str:
        return np.base_repr(round(100 * min(max(value, 0), 10)), 36).zfill(2).lower()

    return "".join(f"{digits(x)}{digits(y)}{int(c) + 1}" for x, y, c in points)


def points(text: str) -> list[tuple[float, float, int]]:
    found = re.findall("(..)(..)(.)", text)
    return [(int(x, 36) / 100, int(y, 36) / 100, int(c) - 1) for x, y, c in found]


def drawn_file(text: str) -> File:
    rows = (f"{x},{y},{c + 1}\n" for x, y, c in points(text))
    return File("drawn", ("x1,x2,class\n" + "".join(rows)).encode())
