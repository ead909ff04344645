"""DBSCAN: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

MOONS = "data=moons&rows=200&data.seed=1"

TEXT = Text(
    title="DBSCAN",
    summary="Clusters of any shape spread through dense regions; what is left over is noise.",
    intro="You want groups of any shape, without saying how many, and some points may belong to "
    "none. DBSCAN calls a point core if enough others lie within a radius ε of it. A cluster "
    "spreads from core point to core point, and whatever is never reached is noise.",
    about=About(
        assumes="Clusters are denser than the gaps between them, and one density, set by ε and "
        "k, suits them all. A border point within reach of two clusters joins the first.",
        costs="About n log n with few features and a k-d tree; n² with many.",
        use="For odd shapes, outliers and an unknown number of clusters. Put ε where the "
        "k-distance plot bends upward.",
    ),
    vary="eps:0.35,0.45,0.6,1,1.6",
    presets={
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
    },
    formulas={
        "measure": (
            r"d_k(p) = \min \{r : |N_r(p)| \ge k\}",
            "k is often called MinPts. Where the sorted values bend upward, sparse points begin.",
        ),
        "core": (
            r"N_\varepsilon(p) = \{q : \|p - q\| \le \varepsilon\}",
            r"|N_\varepsilon(p)| \ge k \iff d_k(p) \le \varepsilon",
            "A point counts as its own neighbour, and so does one at exactly ε.",
        ),
        "seed": (
            r"C = F = \{p\}",
            "Any core point of a cluster leads to the same core points.",
        ),
        "grow": (
            r"J = \bigcup_{p \in F} N_\varepsilon(p) \cap \text{free}",
            r"F \leftarrow J \cap \text{core}",
            "All of J join the cluster, but only its core points form the next frontier F.",
        ),
        "close": (
            r"F = \emptyset",
            "No core point outside the cluster is within ε of a core point inside it.",
        ),
        "noise": (
            r"N_\varepsilon(p) \cap \text{core} = \emptyset",
            "Noise has no core neighbour. A border point has one, but is not core itself.",
        ),
    },
    card=0.75,
)
