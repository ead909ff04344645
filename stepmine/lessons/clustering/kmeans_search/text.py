"""Better optima: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

TEXT = Text(
    title="Better optima",
    summary="Restarts, annealing, a genetic search and repair try to free a stuck k-means.",
    about=About(
        assumes="That a lower SSE is a better clustering. The least SSE is NP-hard to find, so "
        "every result is the best found, never the best proven.",
        costs="A k-means run for each restart or repair, 15 soft rounds for each split in "
        "annealing, and two rounds for each child in the genetic search.",
        use="When k is large and runs disagree. Try k-means++ with restarts first; repair mends "
        "one misplaced centroid at a time.",
    ),
    presets={
        "works": Preset(
            "Stuck, then freed four ways",
            "One run leaves blobs sharing a centroid. All four searches reach the same lower SSE.",
            "data=blobs&rows=200&data.classes=6&k=6&data.seed=0&seed=2",
        ),
        "many": Preset(
            "Too many blobs for luck",
            "With 16 blobs every restart gets some wrong; split and merge mends them one by one.",
            "data=blobs&rows=500&data.classes=16&k=16&data.seed=0&seed=0",
        ),
        "annealing": Preset(
            "Annealing, close up",
            "No start is needed: as it cools, one soft cluster after another splits, to "
            "nine blobs.",
            "data=blobs&rows=500&data.classes=9&k=9&method=annealing&data.seed=0&seed=0",
        ),
        "wrong-aim": Preset(
            "The least SSE is not the truth",
            "The best found cuts up the large cluster: its SSE is below that of the true classes.",
            "data=unequal&k=3",
        ),
    },
    order=1,
)
