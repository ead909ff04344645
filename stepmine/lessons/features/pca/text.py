"""PCA: the texts that no run changes."""

from stepmine.lessons.features.pca._pca_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="PCA",
    summary="Turn an axis to the greatest variance, and keep only the place along it.",
    about=ABOUT,
    presets=PRESETS,
    order=2,
    card=0.8,
)
