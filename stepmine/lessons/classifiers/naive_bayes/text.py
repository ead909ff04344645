"""Naive Bayes: the texts that no run changes."""

from stepmine.lessons.classifiers.naive_bayes._naive_bayes_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="Naive Bayes",
    summary="Count each feature within each class, then multiply a new case's factors.",
    about=ABOUT,
    presets=PRESETS,
    order=2,
)
