"""The presets of the density lessons."""

from stepmine.lessons.text import Preset

MOONS = "data=moons&rows=200&data.seed=1"
BLOBS = "data=blobs&rows=200&data.classes=4&data.noise=1.1&data.seed=0"

SPREADING = {
    "works": Preset(
        "Two moons",
        "The frontier follows each moon round its bend, which no centroid could.",
        f"{MOONS}&eps=0.6",
    ),
    "small": Preset(
        "ε too small",
        "Same data: the moons crumble into fragments, and many points are noise.",
        f"{MOONS}&eps=0.35",
    ),
    "large": Preset(
        "ε too large",
        "Same data: the discs reach across the gap, and all is one cluster.",
        f"{MOONS}&eps=1.6",
    ),
    "densities": Preset(
        "Mixed densities",
        "The sparse cluster is lost as noise. An ε that finds it also fuses it with another.",
        "data=densities&rows=240&data.noise=1.5&eps=0.45&data.seed=0",
    ),
    "outliers": Preset(
        "Outliers become noise",
        "With the automatic ε, the far points join no cluster and distort none.",
        "data=outliers&rows=200&data.seed=0",
    ),
}

CLIMBING = {
    "works": Preset(
        "Four peaks, no k",
        "Nobody says how many clusters there are: the windows gather on four peaks.",
        f"{BLOBS}&bandwidth=1.8",
    ),
    "narrow": Preset(
        "Bandwidth too small",
        "Same data: every chance clump is a peak, so there are dozens of clusters.",
        f"{BLOBS}&bandwidth=0.5",
    ),
    "wide": Preset(
        "Bandwidth too large",
        "Same data: the four hills blur into one, and so do the clusters.",
        f"{BLOBS}&bandwidth=5.5",
    ),
    "gaussian": Preset(
        "A Gaussian window",
        "The same four peaks on a smoother map. Windows slow down as they near the top.",
        f"{BLOBS}&bandwidth=1&kernel=gaussian",
    ),
    "moons": Preset(
        "A ridge is not a peak",
        "Each moon is a long ridge with several tops, so it falls into pieces.",
        "data=moons&rows=200&bandwidth=1.5",
    ),
    "faithful": Preset(
        "Old Faithful",
        "With the automatic bandwidth: two peaks, the short eruptions and the long.",
        "data=faithful&scale=standard&kernel=gaussian",
    ),
}
