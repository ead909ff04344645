"""Divisive: the texts that no run changes."""

from stepmine.lessons.hierarchies.examples import BLOBS, SIX_POINTS
from stepmine.lessons.wording import About, Preset, Text

PRESETS = {
    "works": Preset(
        "DIANA on three blobs",
        "Two splits reach the clusters that bottom-up merging needs 37 merges for.",
        f"{BLOBS}&method=diana&k=3",
    ),
    "bisecting": Preset(
        "Bisecting k-means",
        "Each split is a 2-means run on the cluster with most SSE. Four splits find five blobs.",
        "data=blobs&rows=200&data.classes=5&data.noise=0.8&data.seed=0&method=bisecting&k=5",
    ),
    "early": Preset(
        "A first split is never undone",
        "It cuts through a blob, and no later split can mend that. Bottom-up keeps it whole.",
        "data=blobs&rows=150&data.classes=7&data.noise=1&data.seed=21&method=diana&k=7",
    ),
    "six": Preset(
        "Six points, by hand",
        "Down to single points. The tree is not the one that average linkage builds bottom-up.",
        f"{SIX_POINTS}&method=diana&k=6",
    ),
}

TEXT = Text(
    title="Divisive",
    summary="Start with one cluster and keep splitting: DIANA, or bisecting k-means.",
    intro="Which rows belong together, and in how many groups? Divisive clustering starts with "
    "all the rows in one group and keeps splitting the most spread-out group in two. The "
    "splits form a tree that grows downward, and you stop when you have enough clusters.",
    about=About(
        assumes="Compact clusters. Trying every split of n points would take 2ⁿ⁻¹ − 1 tries, so "
        "both methods are greedy, and a split is never undone.",
        costs="DIANA: n² distances for a split of n points. Bisecting k-means: a few 2-means runs.",
        use="When you want only the top of the tree: k − 1 splits, where bottom-up needs n − k "
        "merges.",
    ),
    presets=PRESETS,
    vary="k:2,3,4,5",
    also="dendrogram",
    order=1,
)
