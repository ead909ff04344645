"""Locality-sensitive hashing: the texts that no run changes."""

from stepmine.lessons.neighbours.lsh._lsh_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="Locality-sensitive hashing",
    summary="Random projections sort rows into buckets; only the query's buckets are measured.",
    about=ABOUT,
    presets=PRESETS,
    order=3,
    card=0.45,
)
