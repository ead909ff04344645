"""k-nearest neighbours: the texts that no run changes."""

from stepmine.lessons.neighbours.knn._knn_text import PRESETS
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="k-nearest neighbours",
    summary="Keep every training row, and let the k nearest to a new case decide it.",
    about=About(
        assumes="Near rows have like targets, so the features are relevant and on one scale. A "
        "small k is the one that noise misleads, and only test rows can show it.",
        costs=(
            "Nothing to train, but all rows are kept, and each prediction takes n × d operations. "
            "The scores and regions here come from exact shortcuts, such as a k-d tree."
        ),
        use="As a first model when there are many rows, few features and a crooked boundary. With "
        "many features, every row is about equally far away.",
    ),
    presets=PRESETS,
    order=0,
)
