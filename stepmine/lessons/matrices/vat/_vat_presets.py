"""The presets of the VAT lesson."""

from stepmine.lessons.text import Preset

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
