"""Ball tree: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

TEXT = Text(
    title="Ball tree",
    summary="Wrap the rows in nested balls; one distance can then rule out a whole ball.",
    about=About(
        assumes="A distance that obeys the triangle inequality (here Euclidean), and rows that "
        "lie in clumps. Balls may overlap, but each row belongs to just one on each level.",
        costs="About n × d × log n to build. Each ball tested costs a distance to its centre.",
        use="For exact neighbours when there are too many features for a k-d tree, but the rows "
        "are clustered. On evenly spread rows with few features, a k-d tree does as well.",
    ),
    presets={
        "works": Preset(
            "Whole clumps are ruled out",
            "One distance to a far ball's centre spares measuring every row inside it.",
            "data=blobs&data.classes=4&rows=50&leaf_size=5&case=x1:4.5,x2:6",
        ),
        "overlap": Preset(
            "Overlapping balls",
            "With no clumps the balls overlap. This query measures twice the rows of a k-d tree.",
            "data=uniform&rows=100&leaf_size=8&case=x1:7,x2:7",
        ),
        "clumps": Preset(
            "Twenty features: balls win",
            "Clumps in many features fit in balls, while a cell is walled in only a few "
            "directions.",
            "data=blocks&data.dimensions=20&data.classes=6&rows=500&leaf_size=10"
            "&case=x3:6,x11:6,x12:6,x15:6",
        ),
    },
    order=2,
)
