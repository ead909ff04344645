"""Better optima: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

SSE = r"E = \sum_i \min_j \|x_i - c_j\|^2"

FORMULAS = {
    "local": (SSE, "At a local optimum neither step of k-means can lower E."),
    "restart": (
        r"P(\text{all } r \text{ fail}) = (1 - p)^r",
        "p is one start's chance of reaching the best optimum. It shrinks fast as k grows.",
    ),
    "cool": (
        r"p_{ij} \propto m_j \, e^{-\|x_i - c_j\|^2 / T}",
        r"\text{split when } T < 2 \lambda_{\max}",
        "m is a cluster's share of the points, and λ its variance along its widest axis.",
    ),
    "breed": (
        SSE,
        "A child takes each parent's centroids from one side, may have one moved "
        "at random, "
        "and gets two rounds of k-means. The lowest E survive.",
    ),
    "finish": (SSE, "k-means runs until no point changes cluster."),
    "propose": (
        r"\Delta E = \frac{n_a n_b}{n_a + n_b} \|c_a - c_b\|^2",
        "What merging two clusters adds to the SSE. The split is along the widest axis.",
    ),
    "repair": (SSE, "A repair is kept only if it lowers E."),
    "best": (SSE, "The least E that any search reached."),
}

TEXT = Text(
    title="Better optima",
    summary="Restarts, annealing, a genetic search and repair try to free a stuck k-means.",
    intro="k-means stops as soon as no single step helps, so a poor start can leave it with a "
    "poor grouping. Here four searches try to do better on the same points: fresh starts, "
    "splitting clusters one by one, breeding good answers, and moving one misplaced centre.",
    about=About(
        assumes="That a lower SSE is a better clustering. The least SSE is NP-hard to find, so "
        "every result is the best found, never the best proven.",
        costs="A k-means run for each restart or repair, 15 soft rounds for each split in "
        "annealing, and two rounds for each child in the genetic search.",
        use="When k is large and runs disagree. Try k-means++ with restarts first; repair mends "
        "one misplaced centroid at a time.",
    ),
    formulas=FORMULAS,
    vary="k:4,5,6,7,8",
    presets={
        "works": Preset(
            "Stuck, then freed four ways",
            "One run leaves blobs sharing a centroid. All four searches reach the same lower SSE.",
            "data=blobs&rows=200&data.classes=6&k=6&data.seed=0&seed=2",
        ),
        "many": Preset(
            "Too many blobs for luck",
            "With 16 blobs every restart gets some wrong; split and merge mends them one by one.",
            "data=blobs&rows=500&data.classes=16&k=16&data.seed=0&seed=0",
        ),
        "annealing": Preset(
            "Annealing, close up",
            "No start is needed: as it cools, one soft cluster after another splits, to "
            "nine blobs.",
            "data=blobs&rows=500&data.classes=9&k=9&method=annealing&data.seed=0&seed=0",
        ),
        "wrong-aim": Preset(
            "The least SSE is not the truth",
            "The best found cuts up the large cluster: its SSE is below that of the true classes.",
            "data=unequal&k=3",
        ),
    },
    order=1,
)
