"""Bias and variance: the texts that no run changes."""

from stepmine.lessons.evaluation.bias_variance._pile_text import PRESETS
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="Bias and variance",
    summary=(
        "Fit one model to many samples: is it wrong in the same way, or in a new way each time?"
    ),
    about=About(
        assumes="A number to predict, and squared error. Noise can be told from bias only if the "
        "true function is known, which it is for generated data alone.",
        costs="One fit for every sample at every setting.",
        use="To see why a model fails. More rows or averaging lower variance; bias needs a more "
        "flexible model or better features.",
    ),
    presets=PRESETS,
    order=2,
)
