"""Polynomial regression: the texts that no run changes."""

from stepmine.lessons.regression.polynomial._polynomial_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="Polynomial regression",
    summary="Raise the degree: the training error only falls, but the error on unseen rows turns.",
    about=ABOUT,
    presets=PRESETS,
    order=2,
    card=0.8,
)
