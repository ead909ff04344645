"""Cross-validation: the texts that no run changes."""

from stepmine.lessons.evaluation.cross_validation._fold_text import PRESETS
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="Cross-validation",
    summary="Hold rows out, fit on the rest, and score the model on what it has not seen.",
    about=About(
        assumes="Rows are independent, and like those to come. Repeated measures of one subject, "
        "or rows in time order, leak between folds and make the estimate too good.",
        costs="One fit for holdout, k for k-fold and n for leave-one-out; then one on all rows.",
        use="To choose a model or its settings. The best of many validation errors is itself "
        "flattering, so keep test rows apart and look at them once, after choosing.",
    ),
    presets=PRESETS,
    order=0,
    card=0.6,
)
