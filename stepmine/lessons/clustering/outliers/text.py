"""Outliers: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

TEXT = Text(
    title="Outliers",
    summary="Points are ranked by how far they lie from their own centroid.",
    intro="An outlier is a row that is unlike the rest, perhaps a mistake or a rare event. One "
    "way to find them is to cluster the data, then measure how far each point lies from the"
    " centre of its own cluster. Points many times farther out than usual are flagged.",
    about=About(
        assumes="Ordinary points form round clusters, and outliers are too few to shape them. "
        "But outliers pull their centroid closer, and a group of them can win its own.",
        costs="k-means, then n distances and a sort.",
        use="To shortlist rows for a closer look. A high score shows that a row is unusual, not "
        "that it is wrong. Look at very small clusters too.",
    ),
    vary="threshold:1.5,2,3,4,8",
    presets={
        "works": Preset(
            "Four strays, ranked first",
            "The four far points top the ranking, with a wide gap before the fifth.",
            "data=outliers&rows=200&data.noise=1.5&k=3&threshold=4&restarts=1&data.seed=0&seed=1",
        ),
        "pull": Preset(
            "An outlier pulls its centroid",
            "One far point drags the mean to its cluster's edge. Without it, the mean "
            "springs back.",
            "data=outliers&rows=10&data.classes=1&data.noise=1.5&k=1",
        ),
        "hidden": Preset(
            "Outliers hide in their own cluster",
            "Same data, another start: the far points win a centroid, and none is flagged.",
            "data=outliers&rows=200&data.noise=1.5&k=3&threshold=4&restarts=1&data.seed=0&seed=0",
        ),
        "spreads": Preset(
            "One threshold, unequal spreads",
            "Nearly all the flagged are the wide cluster's. Compare with “Its own "
            "cluster” instead.",
            "data=densities&k=3",
        ),
    },
    order=3,
    card=0.9,
)
