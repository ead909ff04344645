"""DBSCAN: the texts that no run changes."""

from stepmine.lessons.density._presets import SPREADING
from stepmine.lessons.text import About, Text

TEXT = Text(
    title="DBSCAN",
    summary="Clusters of any shape spread through dense regions; what is left over is noise.",
    about=About(
        assumes="Clusters are denser than the gaps between them, and one density, set by ε and "
        "k, suits them all. A border point within reach of two clusters joins the first.",
        costs="About n log n with few features and a k-d tree; n² with many.",
        use="For odd shapes, outliers and an unknown number of clusters. Put ε where the "
        "k-distance plot bends upward.",
    ),
    presets=SPREADING,
    card=0.75,
)
