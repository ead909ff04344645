"""ROC and lift: the texts that no run changes."""

from stepmine.lessons.evaluation.roc._roc_text import PRESETS
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="ROC and lift",
    summary="Lower a threshold through the scores, and count what it catches and what it costs.",
    about=About(
        assumes="One class is the positive one, higher scores point to it, and the rows scored "
        "played no part in fitting. The curve judges their order, not their calibration.",
        costs="One sort of the scores, then one pass.",
        use="To choose a threshold, or to compare models before the costs of errors are known. "
        "With a rare class, read precision too: a low false positive rate can be many alarms.",
    ),
    presets=PRESETS,
    order=1,
)
