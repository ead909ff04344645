"""k-d tree: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

TEXT = Text(
    title="k-d tree",
    summary="Cut space at medians, then find the nearest row while skipping most of the others.",
    about=About(
        assumes="Euclidean distance, and far more rows than 2 to the power of the number of "
        "features. Cells never overlap. Here all rows are kept in the leaves.",
        costs="About n × d × log n to build. A query measures a few leaves with few features, "
        "and nearly every row with many.",
        use="To answer many exact nearest-neighbour queries on data with up to about ten features.",
    ),
    presets={
        "works": Preset(
            "Most rows are never measured",
            "The query's own cell does not hold its nearest row. Backing up finds it cheaply.",
            "data=uniform&rows=50&leaf_size=4&case=x1:7.5,x2:7",
        ),
        "large": Preset(
            "2,000 rows, two features",
            "Forty times the rows, but the search measures under 2% of them.",
            "data=spheres&data.dimensions=2&rows=2000&leaf_size=8&case=x1:2.4,x2:1.9",
        ),
        "dimensions": Preset(
            "2,000 rows, twenty features",
            "The nearest row is so far off that nearly no cell can be pruned: the saving is lost.",
            "data=spheres&data.dimensions=20&rows=2000&leaf_size=8&case=x1:0.8,x2:0.5",
        ),
    },
    order=1,
)
