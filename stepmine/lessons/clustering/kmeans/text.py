"""k-means: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

ASSIGNING = ("assign", "converged", "limit")
MIDDLE = {False: "mean", True: "median"}

TEXT = Text(
    title="k-means",
    summary="Points join the nearest centroid; centroids move to their points' mean.",
    intro="You have unlabelled points and want to sort them into k groups of near neighbours. "
    "k-means guesses k centres, called centroids. Then it repeats two steps until nothing "
    "changes: each point joins its nearest centroid, and each centroid moves to the middle "
    "of its points.",
    about=About(
        assumes="Round clusters of similar size and spread, features on comparable scales, and "
        "a k that you choose. Neither step can raise the error, so it always stops, but only at "
        "a local optimum.",
        costs="n × k × d operations a round, and usually few rounds.",
        use="As a first, fast grouping of numeric data. Use restarts, and medians if there are "
        "outliers.",
    ),
    vary="k:2,3,4,5,6",
    presets={
        "works": Preset(
            "Four blobs, found",
            "Even from a lopsided start, the centroids find one blob each.",
            "data=blobs&rows=300&data.classes=4&data.noise=1.1&k=4&start=random&data.seed=0&seed=1",
        ),
        "bad-start": Preset(
            "A poor start gets stuck",
            "Same data, another start: two centroids share a blob for good. Drag one free.",
            "data=blobs&rows=300&data.classes=4&data.noise=1.1&k=4&start=random&data.seed=0&seed=11",
        ),
        "unequal": Preset(
            "Unequal sizes",
            "Cutting the large cluster lowers the error more than finding the small ones.",
            "data=unequal&k=3&restarts=3",
        ),
        "densities": Preset(
            "Unequal densities",
            "Borders lie halfway between centroids, so tight clusters take the wide one's fringe.",
            "data=densities&data.noise=1.5&k=3",
        ),
        "moons": Preset(
            "Shapes that are not round",
            "Regions have straight borders, so no start can part the two moons.",
            "data=moons&k=2&start=random",
        ),
        "outliers": Preset(
            "Outliers take a centroid",
            "A few far points get a centroid of their own, so two real clusters must share one.",
            "data=outliers&rows=150&k=3&data.seed=0&seed=2",
        ),
        "empty": Preset(
            "An emptied cluster",
            "C starts far away and wins no point, so it is given the worst-served one.",
            "data=blobs&data.classes=3&centroids=3,5;6,5;12,12",
        ),
        "iris": Preset(
            "Iris, in four dimensions",
            "From one flower of each species: SSE 78.85, with clusters of 50, 62 and 38.",
            "data=iris&centroids=5.1,3.5,1.4,0.2;7,3.2,4.7,1.4;6.3,3.3,6,2.5",
        ),
        "wine": Preset(
            "Wine: one column drowns the rest",
            "Proline is in the hundreds. Scale the features, and the three cultivars appear.",
            "data=wine&k=3&restarts=5",
        ),
    },
)


def formulas(medians: bool) -> Formulas:
    cost = r"\|x_i - c_j\|_1" if medians else r"\|x_i - c_j\|^2"
    error = rf"E = \sum_{{j=1}}^k \sum_{{i \in C_j}} {cost}"
    assign = (
        rf"\text{{cluster}}(i) = \arg\min_j {cost}",
        error,
        "Each point takes the centroid that adds least to the error E.",
    )
    middle = (
        r"\text{median}_{i \in C_j} \, x_i" if medians else r"\frac{1}{|C_j|} \sum_{i \in C_j} x_i"
    )
    return dict.fromkeys(ASSIGNING, assign) | {
        "start": (error, "The aim: centroids c and clusters C that make the error E small."),
        "refill": (
            rf"i^* = \arg\max_i \min_j {cost}",
            "The worst-served point gains most from a centroid of its own.",
        ),
        "move": (
            f"c_j = {middle}",
            f"Feature by feature, the {MIDDLE[medians]} is the place with the least error for "
            "those points.",
        ),
        "switch": (
            r"c_j \leftarrow c_j \pm \frac{x_i - c_j}{|C_j|}",
            "Plus for the cluster that gains the point, minus for the one that loses it, "
            "with the new sizes.",
        ),
        "best": (error, "Each start leads to a local optimum; the least E is kept."),
    }
