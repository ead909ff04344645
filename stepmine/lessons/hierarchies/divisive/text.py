"""Divisive: the texts that no run changes."""

from stepmine.lessons.hierarchies._presets import SPLITTING
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="Divisive",
    summary="Start with one cluster and keep splitting: DIANA, or bisecting k-means.",
    about=About(
        assumes="Compact clusters. Trying every split of n points would take 2ⁿ⁻¹ − 1 tries, so "
        "both methods are greedy, and a split is never undone.",
        costs="DIANA: n² distances for a split of n points. Bisecting k-means: a few 2-means runs.",
        use="When you want only the top of the tree: k − 1 splits, where bottom-up needs n − k "
        "merges.",
    ),
    presets=SPLITTING,
    order=1,
)
