"""SVM: the texts that no run changes."""

from stepmine.lessons.classifiers.svm._svm_text import PRESETS
from stepmine.lessons.text import About, Text

MAX_ROWS = 5000  # to train on

TEXT = Text(
    title="SVM",
    summary="Two points at a time, find the widest street between the classes.",
    about=About(
        assumes="A wide margin generalises well, and the features are on one scale. It gives a "
        "side and a score, not a probability. More than two classes take a machine for every two.",
        costs="Each update reads two rows of the kernel matrix, n × d; in all, between n² and n³. "
        f"Here it trains on at most {MAX_ROWS:,} rows.",
        use="For up to some thousands of rows, even with many features. Choose C and γ by "
        "cross-validation.",
    ),
    presets=PRESETS,
    order=3,
)
