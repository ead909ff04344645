"""Bayes classifier: the texts that no run changes."""

from stepmine.lessons.classifiers.bayes_classifier._bayes_classifier_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="Bayes classifier",
    summary="Prior × density gives the posterior. With the true ones, no model errs less.",
    about=ABOUT,
    presets=PRESETS,
    order=4,
    card=0.5,
)
