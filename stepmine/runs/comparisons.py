"""Ready-made comparisons."""

from stepmine.lessons.wording import Preset

PANES = "abcd"


def panes(data: str, *runs: str) -> str:
    """Each run is a lesson's id, then its settings, with spaces between."""
    keys = (
        f"{pane}.{pair}"
        for pane, run in zip(PANES, runs, strict=False)
        for pair in f"lesson={run}".split()
    )
    return "&".join([data, *keys])


PRESETS = {
    "kmeans-em": Preset(
        "k-means against EM",
        "On stretched clusters, k-means cuts across the streaks and EM follows them.",
        panes("data=stretched", "kmeans k=3", "em k=3 start=random seed=5 tolerance=0.0001"),
    ),
    "starts": Preset(
        "Four starts of k-means",
        "The same data and k: where it ends depends on where it begins.",
        panes(
            "data=blobs&data.classes=4&data.noise=1.1",
            *(f"kmeans k=4 start=random seed={seed}" for seed in range(8, 12)),
        ),
    ),
    "means-medians": Preset(
        "Means against medians",
        "Outliers drag a mean away from its cluster; a median hardly moves.",
        panes(
            "data=outliers&data.classes=1&data.noise=0.5",
            "kmeans k=1",
            "kmeans k=1 distance=manhattan",
        ),
    ),
    "moons": Preset(
        "Four ways to cluster moons",
        "Only DBSCAN, which follows density rather than centres, parts the two moons.",
        panes(
            "data=moons&rows=200&data.seed=1",
            "kmeans k=2",
            "em k=2",
            "mean-shift bandwidth=2",
            "dbscan eps=0.6",
        ),
    ),
    "streaks": Preset(
        "Four ways to cluster streaks",
        "EM and DBSCAN follow the streaks; k-means and mean shift look for round clusters.",
        panes(
            "data=stretched&rows=300",
            "kmeans k=3",
            "em k=3",
            "mean-shift bandwidth=1.8",
            "dbscan eps=0.6",
        ),
    ),
    "chaining": Preset(
        "Single against complete linkage",
        "Single linkage chains touching blobs into one; complete linkage keeps them apart.",
        panes(
            "data=blobs&rows=150&data.noise=1.5&data.seed=7",
            "agglomerative linkage=single k=3",
            "agglomerative linkage=complete k=3",
        ),
    ),
    "breaking": Preset(
        "Complete linkage breaks a large cluster",
        "Single linkage finds the small cluster; complete linkage cuts the large one instead.",
        panes(
            "data=unequal&rows=150&data.classes=2&data.noise=0.9&data.seed=7",
            "agglomerative linkage=single k=2",
            "agglomerative linkage=complete k=2",
        ),
    ),
    "centres-graph": Preset(
        "k-means, k-medoids and spectral",
        "Means and medoids both cut the rings in two. Only the graph follows them.",
        panes("data=rings&rows=200", "kmeans k=2", "k-medoids k=2", "spectral k=2"),
    ),
    "pca-tsne": Preset(
        "PCA against t-SNE",
        "PCA's plane piles the digits on each other; t-SNE's map parts them.",
        panes("data=digits", "pca components=2", "tsne rounds=300"),
    ),
    "rules-tree": Preset(
        "Rules against a tree",
        "Both get all 14 days right: the tree with five leaves, and PRISM with six rules.",
        panes("data=weather", "covering", "decision-tree criterion=gain"),
    ),
    "ridge-lasso": Preset(
        "Ridge against lasso",
        "They predict about equally well, but only lasso sets weights to exactly zero.",
        panes(
            "data=sparse&rows=60", "regularisation penalty=ridge", "regularisation penalty=lasso"
        ),
    ),
    "knn-tree": Preset(
        "Nearest neighbours against a tree",
        "Diagonal borders suit kNN; a tree has to build them from steps.",
        panes("data=stretched&rows=200", "knn k=5", "decision-tree max_depth=6"),
    ),
    "linear-svm": Preset(
        "Logistic regression, LDA and SVM",
        "Two straight borders come out alike; only the SVM's kernel bends round the moons.",
        panes(
            "data=moons&data.noise=1.5&rows=200&scale=standard", "logistic", "lda", "svm kernel=rbf"
        ),
    ),
    "ensembles": Preset(
        "One tree, bagging, forest and boosting",
        "Averaging many trees beats one; on nested spheres, boosted stumps beat both averages.",
        panes(
            "data=spheres&rows=600&data.dimensions=5",
            "decision-tree max_depth=100",
            "bagging rounds=50",
            "random-forest rounds=50",
            "gradient-boosting rounds=100 max_depth=1 learning_rate=1",
        ),
    ),
    "depth": Preset(
        "Stumps against deeper trees",
        "XOR needs two questions in one tree: depth 2 learns it, and stumps never do.",
        panes("data=xor", "adaboost rounds=30", "adaboost rounds=30 max_depth=2"),
    ),
}
