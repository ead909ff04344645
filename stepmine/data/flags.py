"""Statistical flags and footnote marks beside numbers: 44 b, 44*, 44[1], and : for a gap."""

import re

import numpy as np
import pyarrow.compute as pc

from stepmine.data.grid import Cells, Grid
from stepmine.data.notes import Offer
from stepmine.data.numbers import SAMPLE, matches, raw_text
from stepmine.data.table import quoted

# Eurostat's letters, which leave out k and m: those are thousands and millions.
FLAG = r"(?: (?:[bcdefprsuz]{1,3}|n)| ?(?:\*{1,3}|[†‡]|\[\w{1,2}\]|\([a-z]\)))"
NUMBER = r"[-+]?\d[\d.,]*"
FLAGGED = rf"^(?:({NUMBER}){FLAG}|:{FLAG}?)$"
UNFLAGGED = rf"^{NUMBER}$"
SIGNS = (b" ", b":", b"*", b"[", b"(", b"\xe2")  # the last begins a dagger


def drop_flags(grid: Grid) -> None:
    """Only where plain numbers stand among them: a column of 5 b, 5 c and 6 b names classes."""
    found = [c for c, cells in enumerate(grid.columns) if holds_flags(cells)]
    if not any(matches(grid.columns[c], UNFLAGGED).any() for c in found):
        return
    first = next((c for c in found if matches(grid.columns[c], rf"\d{FLAG}$").any()), None)
    cells = grid.columns[found[0] if first is None else first]
    example = cells[
        int(matches(cells, FLAGGED if first is None else rf"\d{FLAG}$").argmax())
    ].as_py()
    names = [name for c, name in enumerate(grid.names or ()) if c in found]
    for c in found:
        grid.rewrite(c, pc.replace_substring_regex(grid.columns[c], FLAGGED, r"\1"))
    value = re.sub(FLAGGED, r"\1", example) or "a gap"
    grid.notes.append(
        Offer(
            f"Flags are dropped in {quoted(names)}: {quoted([example])} is {value}.",
            "Keep the flags",
            {"data.cells": "keep"},
        )
    )


def holds_flags(cells: Cells) -> bool:
    text = raw_text(cells)
    if not any(sign in text for sign in SIGNS):
        return False
    for part in (cells[:SAMPLE], cells):  # the first rows rule out a column of words quickly
        flagged = matches(part, FLAGGED)
        words = ~flagged & ~matches(part, rf"(?i){UNFLAGGED}|^(?:\W*|na|n/a|nan|null)$")
        if np.mean(words) > 0.05:
            return False
    return bool(flagged.any())
