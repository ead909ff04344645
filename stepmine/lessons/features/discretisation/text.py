"""Discretisation: the texts that no run changes."""

from stepmine.lessons.features.discretisation._discretisation_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="Discretisation",
    summary="Cut a column of numbers into bins: equally wide, equally full, or by hand.",
    about=ABOUT,
    presets=PRESETS,
    card=0.8,
)
