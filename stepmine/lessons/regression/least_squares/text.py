"""Least squares: the texts that no run changes."""

from stepmine.lessons.regression.least_squares._least_squares_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="Least squares",
    summary="Shift and turn a line until the squares on its residuals are as small as can be.",
    about=ABOUT,
    presets=PRESETS,
    order=0,
    card=0.4,
)
