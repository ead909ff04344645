"""LOF: the texts that no run changes."""

from urllib.parse import urlencode

from stepmine.lessons.wording import About, Preset, Text


def two_crowds() -> str:
    """A tight grid, a loose one, and last a row just outside the tight one."""
    tight = [
        (1 + 0.2 * x + 0.03 * y * y, 1 + 0.2 * y + 0.02 * x * x) for x in range(4) for y in range(4)
    ]
    loose = [
        (5 + 1.5 * x + 0.11 * y * y, 2 + 1.4 * y + 0.07 * x * x) for x in range(4) for y in range(4)
    ]
    return "x,y\n" + "".join(f"{x:.2f},{y:.2f}\n" for x, y in [*tight, *loose, (2.6, 2.5)])


LOCAL = urlencode({"data": "typed", "data.table": two_crowds()})

TEXT = Text(
    title="Local outlier factor",
    summary="Call a row an outlier if it is much lonelier than its own neighbours are.",
    intro="Which rows do not belong? Distance alone misleads, since a gap that is usual in "
    "a sparse cluster is odd beside a tight one. The local outlier factor compares "
    "the density around each row with the density around its neighbours.",
    about=About(
        assumes="Ordinary rows lie in groups of more than k, and distance means something.",
        costs="A search for k neighbours for each row: about n log n with few features, n² "
        "with many.",
        use="To rank rows for a closer look, where clusters differ in density. No threshold "
        "suits all data.",
    ),
    presets={
        "works": Preset(
            "A local outlier",
            "Row 33 has by far the largest LOF, though every row of the loose cluster "
            "has a larger k-distance.",
            f"{LOCAL}&k=4",
        ),
        "wide": Preset(
            "Too many neighbours",
            "With k larger than its cluster, row 33 looks like any other.",
            f"{LOCAL}&k=20",
        ),
        "scattered": Preset(
            "Scattered outliers",
            "Rows inside a cluster score about 1, and the strays far more.",
            "data=outliers&rows=200&k=20&threshold=2",
        ),
    },
    formulas={
        "neighbours": (
            r"d_k(p) = \text{the distance to } p\text{'s } k\text{-th nearest}",
            "As a score by itself, this flags whole sparse clusters.",
        ),
        "reach": (
            r"\text{reach}(p, o) = \max(d(p, o), d_k(o))",
            "No row counts as nearer to o than o's own k-distance, which steadies the densities.",
        ),
        "density": (
            r"\text{lrd}(p) = \frac{k}{\sum_{o \in N(p)} \text{reach}(p, o)}",
            "The local reachability density.",
        ),
        "ratio": (
            r"\text{LOF}(p) = \frac{\frac{1}{k} \sum_{o \in N(p)} \text{lrd}(o)}{\text{lrd}(p)}",
            "About 1 inside any cluster, however dense; well above 1 for an outlier.",
        ),
        "flag": (
            r"\text{LOF}(p) > t",
            "The threshold t is a choice; the ranking does not depend on it.",
        ),
    },
    vary="k:2,4,7,10,20",
    also="anomaly detection",
    order=2,
)
