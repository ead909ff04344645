"""LDA: the texts that no run changes."""

from stepmine.lessons.classifiers.lda._lda_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="LDA",
    summary="Give all classes one shape, and look along the axis that parts their means best.",
    about=ABOUT,
    presets=PRESETS,
    order=1,
    card=0.75,
)
