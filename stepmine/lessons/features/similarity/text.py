"""Similarity: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

TERMS = {
    "minkowski": (
        r"t_j = |x_j - y_j|^p",
        r"d = \left(\sum_j t_j\right)^{1/p}",
        "Below p = 1 this is no true distance: a detour can be shorter.",
    ),
    "cosine": (
        r"t_j = \frac{x_j y_j}{|x| |y|}",
        r"d = 1 - \sum_j t_j",
        "The sum is the cosine of the angle between the rows. Their lengths do not matter.",
    ),
    "correlation": (
        r"t_j = \frac{u_j v_j}{|u| |v|}",
        r"d = 1 - \sum_j t_j",
        "u and v are the two rows, each less its own mean. The sum is Pearson's r.",
    ),
    "mahalanobis": (
        r"t_j = g_j (\Sigma^{-1} g)_j",
        r"d = \sqrt{\sum_j t_j}",
        "g is x − y and Σ the covariance matrix, so a gap along the data's grain counts less.",
    ),
    "matching": (
        r"t_j = \frac{[x_j \neq y_j]}{m}",
        r"d = \sum_j t_j",
        "The share of the m features that differ.",
    ),
    "jaccard": (
        r"t_j = \frac{[\text{just one has } j]}{\text{features that either has}}",
        r"d = \sum_j t_j",
        "A row has a feature that is not 0. What both lack is ignored.",
    ),
    "gower": (
        r"t_j = \frac{|x_j - y_j|}{m \cdot \text{range}_j}",
        r"d = \sum_j t_j",
        "A category's term is 1 / m if the rows differ, so numbers and categories can be mixed.",
    ),
}


def formulas(measure: str) -> Formulas:
    term, whole, said = TERMS[measure]
    return {
        "pair": (term, whole, said),
        "term": (term, said),
        "combine": (whole, said),
        "rank": (
            r"\text{contrast} = \frac{d_\max - d_\min}{d_\max}",
            "Near 0, every row is about as far as any other.",
        ),
    }


TEXT = Text(
    title="Similarity",
    summary="Compare two rows feature by feature, and see how the measure decides who is nearest.",
    intro="Clustering and nearest neighbours both rest on a number for how unlike two rows "
    "are. Each measure compares the rows feature by feature, and combines those terms "
    "in its own way. A change of measure, or of units, can change which row is "
    "nearest.",
    about=About(
        assumes="That every feature matters, in proportion to its spread unless the measure "
        "or the scaling evens them out.",
        costs="d for a pair of rows, and d² for Mahalanobis.",
        use="Euclidean for measurements on one scale, cosine for counts, Jaccard for sets, "
        "and Gower for numbers mixed with categories.",
    ),
    presets={
        "works": Preset(
            "Euclidean distance",
            "The rows nearer to x than y is lie inside a circle.",
            "data=stretched&rows=60&second=5",
        ),
        "manhattan": Preset(
            "Manhattan distance",
            "At p = 1 the circle becomes a diamond, and the order of the rows changes.",
            "data=stretched&rows=60&second=5&p=1",
        ),
        "mahalanobis": Preset(
            "Along the grain",
            "Mahalanobis' ball is an ellipse that lies along the streak.",
            "data=stretched&data.classes=1&rows=60&second=5&measure=mahalanobis",
        ),
        "scale": Preset(
            "One feature decides",
            "Unscaled, proline makes over 90% of the sum. Scale the features, and "
            "another wine is nearest.",
            "data=wine&second=100",
        ),
        "crowding": Preset(
            "Distances crowd",
            "In 50 dimensions the farthest row is less than three times as far as the nearest.",
            "data=sparse&data.dimensions=50&rows=300",
        ),
        "mixed": Preset(
            "Numbers and categories",
            "Gower gives each of the features at most an equal share.",
            "data=penguins&measure=gower",
        ),
    },
    formulas=formulas("minkowski"),
    vary="p:0.5,1,2,3,10",
    also="distance metric euclidean manhattan curse of dimensionality",
    order=-1,
)
