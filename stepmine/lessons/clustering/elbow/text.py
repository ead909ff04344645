"""Choosing k: the texts that no run changes."""

from algos.elbow import SHARP
from algos.parts.evaluation.metrics import SILHOUETTE_ROWS
from stepmine.lessons.wording import About, Preset, Text

FORMULAS = {
    "cluster": (
        r"W = \sum_j \sum_{i \in C_j} \|x_i - c_j\|^2",
        r"B = \sum_j |C_j| \, \|c_j - \bar{x}\|^2",
        "Within (the SSE) and between add up to the same total for every k.",
    ),
    "score": (
        r"s_i = \frac{b_i - a_i}{\max(a_i, b_i)}",
        "a is the mean distance to the rest of the point's cluster, and b that to the "
        "nearest other cluster.",
    ),
    "choose": (
        r"\text{cut}_k = 1 - W_k / W_{k-1}",
        r"\text{bend} = \arg\max_k \, (\text{cut}_k - \text{cut}_{k+1})",
        "One rule of thumb among several. Cuts shrink even with no clusters, so a bend "
        f"needs the cut to drop by {100 * SHARP:g} points, or by {50 * SHARP:g} and to "
        "half its size.",
    ),
}

TEXT = Text(
    title="Choosing k",
    summary="The SSE and the silhouette, over k: look for the bend and the peak.",
    intro="k-means must be told how many clusters to find. To choose that number, k, run it for k"
    " = 1, 2, 3 and so on, and score each result. Look for the k after which the error "
    "stops falling fast, and the k at which points sit most clearly in their own cluster "
    "(the silhouette).",
    about=About(
        assumes="Round, separate clusters, as k-means does. The best SSE falls with every k, so "
        "only a bend means anything. There is always a best silhouette, even with no clusters.",
        costs="A k-means run for each k and restart. The silhouette measures all n² pairs, so it "
        f"is sampled above {SILHOUETTE_ROWS:,} rows.",
        use="To shortlist values of k. Trust one when the bend is sharp, the silhouette is above "
        "about 0.5, and the two agree.",
    ),
    formulas=FORMULAS,
    vary="data.classes:2,3,4,5,6",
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
