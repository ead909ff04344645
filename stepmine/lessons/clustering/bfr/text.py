"""BFR: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

SORTED = "The first chunk is untypical, as in a sorted file: shuffled rows may cluster better."
BLOBS = "data=blobs&rows=1000&data.noise=1.1&k=3&chunk=100&coverage=0.95"

TEXT = Text(
    title="BFR",
    summary="k-means in one pass over a huge file: points are summed up, then dropped.",
    intro="Some files are too large to hold in memory, so k-means cannot go over them again and "
    "again. BFR reads the file once, a chunk at a time. A point that clearly belongs to a "
    "cluster is added to that cluster's running sums and then forgotten; only doubtful "
    "points are kept.",
    about=About(
        assumes="Normal clusters whose axes are the features' axes. A point that has been added "
        "to a summary can never be taken back, so textbook BFR also needs a first chunk that is "
        "typical of the file. Promoting and regrouping are added for sorted files.",
        costs="One pass of about n × k × d operations, and more for the fine summaries. Memory "
        "holds one chunk and capped numbers of summaries and points, however long the file.",
        use="When the data does not fit in memory. “stepmine run bfr --data big.csv” streams a "
        "file of any length. If it does fit, k-means is simpler and can undo its mistakes.",
    ),
    vary="coverage:0.5,0.8,0.95,0.999",
    presets={
        "book": Preset(
            "The textbook's BFR",
            "Most points are dropped on arrival, yet the error is within 2% of k-means'.",
            f"{BLOBS}&promote=false&regroup=false",
        ),
        "works": Preset(
            "Three blobs, regrouped",
            "Fine summaries let a last step lower the error, but they take more memory.",
            BLOBS,
        ),
        "flat": Preset(
            "Memory stays flat",
            "20,000 rows pass through, and memory never holds a tenth of their numbers.",
            "data=blobs&rows=20000&data.classes=4&k=4&chunk=400",
        ),
        "tilted": Preset(
            "Tilted clusters break it",
            "N, SUM and SUMSQ cannot record a tilt, so each ellipse lies across several stripes.",
            "data=stretched&rows=600&k=3&chunk=100",
        ),
        "outliers": Preset(
            "Outliers stay retained",
            "Far points fit no ellipse and no tight group, so they are left over at the end.",
            "data=outliers&rows=200&k=3&chunk=25&coverage=0.999&leftovers=outliers&data.seed=0",
        ),
        "sorted": Preset(
            "A sorted file misleads it",
            "Iris is sorted by species: all three clusters start in the first, and none can leave.",
            "data=iris&k=3&chunk=25&promote=false&regroup=false&axes=petal length,sepal length",
        ),
        "rescued": Preset(
            "A sorted file, rescued",
            "Later species are promoted and the borders redrawn: the error is within 2% "
            "of k-means'.",
            "data=iris&k=3&chunk=25&axes=petal length,sepal length",
        ),
    },
    order=4,
    card=0.62,
)


def formulas(radius: float, coverage: float, tightness: float) -> Formulas:
    mean = r"\mu_f = \frac{\text{SUM}_f}{N} \quad \sigma_f^2 = \frac{\text{SUMSQ}_f}{N} - \mu_f^2"
    tight = r"\sum_f \sigma_f^2 \le t \cdot \frac{\text{SSE}}{\text{points discarded}}"
    return {
        "load": (
            r"(k + m)(2d + 1) + p \, d",
            "The numbers held for k clusters, m mini-clusters and p points. None grows "
            "with the file.",
        ),
        "start": (
            r"\text{SUM}_f = \sum_i x_{if} \quad \text{SUMSQ}_f = \sum_i x_{if}^2",
            mean,
            "For each feature f, two sums give the mean and the variance, but no covariance.",
        ),
        "discard": (
            rf"\sqrt{{\sum_f \left( \frac{{x_f - \mu_f}}{{\sigma_f}} \right)^2}} < "
            rf"{radius:.3g}",
            "The Mahalanobis distance counts in standard deviations. "
            f"{100 * coverage:g}% of a normal cluster lies within this "
            "threshold.",
        ),
        "compress": (
            tight,
            f"A group is tight if its variance is at most t = {tightness:g} "
            "times the clusters' own.",
        ),
        "merge": (
            r"N = N_a + N_b \quad \text{SUM} = \text{SUM}_a + \text{SUM}_b",
            tight,
            "SUMSQ adds too, so the merged variance is known without seeing a point.",
        ),
        "promote": (
            r"\text{cost} = \frac{N_a N_b}{N_a + N_b} \|\mu_a - \mu_b\|^2",
            "Two clusters merge if that costs less than the mini-clusters would save by "
            "having a centroid among them. Textbook BFR lacks this step.",
        ),
        "finish": (
            r"\text{SSE} = \sum_{j, f} \left( \text{SUMSQ}_{jf} - "
            r"\frac{\text{SUM}_{jf}^2}{N_j} \right)",
            "The exact error of the clusters, with no second pass over the file.",
        ),
        "regroup": (
            r"c_j = \frac{\sum_{s \in C_j} \text{SUM}_s}{\sum_{s \in C_j} N_s}",
            "Every row was also added to a small summary s, which can change cluster as a "
            "whole. Textbook BFR lacks this step.",
        ),
    }
