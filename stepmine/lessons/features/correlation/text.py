"""Correlation: the texts that no run changes."""

from stepmine.lessons.features.correlation._correlation_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="Correlation",
    summary="Pearson's r sees straight lines; mutual information sees any dependence.",
    about=ABOUT,
    presets=PRESETS,
    order=1,
    card=0.62,
)
