"""Gradient descent: the texts that no run changes."""

from stepmine.lessons.regression.gradient_descent._gradient_descent_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="Gradient descent",
    summary="Feel which way the loss slopes, step downhill, and repeat.",
    about=ABOUT,
    presets=PRESETS,
    order=1,
    card=0.2,
)
