"""VAT: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

PRESETS = {
    "works": Preset(
        "Three blocks",
        "Out of the shuffled matrix come three dark blocks, one for each blob.",
        "data=blobs&rows=50&data.classes=3&data.noise=0.8",
    ),
    "uniform": Preset(
        "No tendency",
        "Uniform points: no link stands out, and no block has clear edges.",
        "data=uniform&rows=100",
    ),
    "overlap": Preset(
        "Overlapping blobs",
        "The blobs are still there, but the long links now lead to stragglers, not between them.",
        "data=blobs&rows=150&data.classes=3&data.noise=2",
    ),
    "rings": Preset(
        "Rings need iVAT",
        "A ring's far side is far away, so VAT's blocks are blurred. The last step fixes that.",
        "data=rings&rows=100&data.noise=0.5&ivat=true",
    ),
    "iris": Preset(
        "Iris: two blocks, not three",
        "Setosa stands apart; the other two species run into each other.",
        "data=iris&ivat=true",
    ),
}


TEXT = Text(
    title="VAT",
    summary="Reorder the distance matrix until clusters show as dark blocks, if there are any.",
    intro="Before looking for clusters, it helps to know whether there are any. VAT draws the "
    "distance between every two rows as a square of shades, dark for near, and reorders the "
    "rows so that near ones sit side by side. Each cluster then shows as a dark block on "
    "the diagonal.",
    about=About(
        assumes="Only that the distances mean something. It assigns no clusters: you read them "
        "off the picture. Its links form a minimum spanning tree, so it sees what single linkage "
        "sees, and a bridge of points can join two blocks.",
        costs="n² distances. Above 5,000 rows it orders a sample.",
        use="Before clustering, to see whether there are clusters and how many. Turn on iVAT for "
        "long or curved ones.",
    ),
    presets=PRESETS,
    vary="data.noise:0.5,0.8,1.5,2",
)
