"""AdaBoost: the texts that no run changes."""

from stepmine.lessons.ensembles.adaboost._adaboost_text import ABOUT, PRESETS
from stepmine.lessons.text import Text

TEXT = Text(
    title="AdaBoost",
    summary="Weak trees take turns at the points that the others get wrong, then vote.",
    about=ABOUT,
    presets=PRESETS,
    order=2,
    card=0.2,
)
