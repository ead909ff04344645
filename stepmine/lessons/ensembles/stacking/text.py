"""Stacking: the texts that no run changes."""

from stepmine.lessons.ensembles.stacking._stacking_text import ABOUT
from stepmine.lessons.text import Preset, Text

DATA = "data=moons&rows=300&data.flip=0.15&data.seed=0&folds=3&model2.k=15&model3.max_depth=12"

TEXT = Text(
    title="Stacking",
    summary="Models predict rows that they have not seen, and another learns whom to believe.",
    about=ABOUT,
    presets={
        "works": Preset(
            "Learning whom to believe",
            "The deep tree memorises wrong labels. The folds expose it, and the neighbours lead.",
            DATA,
        ),
        "leak": Preset(
            "Mistake: no folds",
            "On rows that it has seen the tree looks perfect. The stack trusts it, and does worse.",
            f"{DATA}&leak=true",
        ),
        "network": Preset(
            "A network on top",
            "A small network reads the same table, and does about as well as the regression.",
            f"{DATA}&meta=network",
        ),
        "noise": Preset(
            "Nothing to learn",
            "The classes are pure noise. Table and test rows agree: about half are right.",
            "data=uniform&rows=500&model3.max_depth=12",
        ),
    },
    order=6,
)
