"""Choosing k: the texts that no run changes."""

from algos.parts.evaluation.metrics import SILHOUETTE_ROWS
from stepmine.lessons.text import About, Preset, Text

TEXT = Text(
    title="Choosing k",
    summary="The SSE and the silhouette, over k: look for the bend and the peak.",
    about=About(
        assumes="Round, separate clusters, as k-means does. The best SSE falls with every k, so "
        "only a bend means anything. There is always a best silhouette, even with no clusters.",
        costs="A k-means run for each k and restart. The silhouette measures all n² pairs, so it "
        f"is sampled above {SILHOUETTE_ROWS:,} rows.",
        use="To shortlist values of k. Trust one when the bend is sharp, the silhouette is above "
        "about 0.5, and the two agree.",
    ),
    presets={
        "clear": Preset(
            "A clear elbow",
            "Four blobs: the SSE stops falling fast at k = 4, just where the silhouette peaks.",
            "data=blobs&rows=200&data.classes=4&data.noise=1.1",
        ),
        "none": Preset(
            "No elbow",
            "One round cloud: the SSE slides down smoothly, and no silhouette reaches 0.4.",
            "data=blobs&rows=500&data.classes=1&data.noise=2",
        ),
        "iris": Preset(
            "Iris: two or three?",
            "SSE 681.4, 152.3, 78.85, 57.23, 46.45, 39.04. Three species, but both signs say 2.",
            "data=iris&max_k=6&restarts=50",
        ),
    },
    order=2,
)
