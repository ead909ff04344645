"""Condensing and editing: the texts that no run changes."""

from stepmine.lessons.neighbours.condensing._condensing_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="Condensing and editing",
    summary="Throw away most training rows, or just the suspect ones, and still predict well.",
    about=ABOUT,
    presets=PRESETS,
    order=4,
)
