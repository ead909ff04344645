"""PCA: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

ABOUT = About(
    assumes="That large variance is what matters, that the structure is flat, and that the "
    "features' units are comparable. It never looks at the classes.",
    costs="n × d² for the covariances, then d² a turn. Libraries find all the axes at once, "
    "as the eigenvectors of C.",
    use="To view or compress many correlated features. Scale them first if their units differ.",
)

PRESETS = {
    "works": Preset(
        "An axis finds the long way",
        "From a poor guess, each turn gains variance, until one number keeps over 80% of it.",
        "data=stretched&rows=120&data.classes=1&data.noise=3&data.seed=0&seed=0",
    ),
    "iris": Preset(
        "Iris: four numbers become two",
        "Two components keep 97.8% of the variance, so the flowers are rebuilt closely.",
        "data=iris&components=2&axes=petal length,sepal length",
    ),
    "unscaled": Preset(
        "Wine: the units decide",
        "Proline is in the hundreds, so the first axis is just proline, with 99.8%.",
        "data=wine&components=2",
    ),
    "scaled": Preset(
        "Wine, scaled",
        "The same wines in standard units: the first axis blends many features and has 36%.",
        "data=wine&components=2&scale=standard",
    ),
    "classes": Preset(
        "Variance is not class",
        "The greatest variance runs along the stripes, so projecting mixes the two classes.",
        "data=stretched&rows=200&data.classes=2",
    ),
}


VARIANCE = r"\text{variance along } v = v^\top C v"
FORMULAS = {
    "centre": (
        r"C = \frac{1}{n - 1} \sum_i (x_i - \bar{x})(x_i - \bar{x})^\top",
        "C has the features' variances on its diagonal, and their covariances elsewhere.",
    ),
    "guess": (
        VARIANCE,
        "The axis v has length 1. This is the variance of the points' places along it.",
    ),
    "turn": (
        r"v \leftarrow \frac{C v}{\|C v\|}",
        VARIANCE,
        "C stretches v most where the data spreads most. This is the power method.",
    ),
    "found": (
        r"C v = \lambda v",
        r"C \leftarrow C - \lambda v v^\top",
        "The axis is an eigenvector, and its variance λ the eigenvalue. Taking it out "
        "of C leaves the next.",
    ),
    "scree": (
        r"\text{share}_j = \frac{\lambda_j}{\lambda_1 + \dots + \lambda_d}",
        "Components are often kept up to where the bars level off.",
    ),
    "project": (
        r"z_j = (x - \bar{x}) \cdot v_j",
        "A score is a row's place along an axis, measured from the mean.",
    ),
    "reconstruct": (
        r"\hat{x} = \bar{x} + \sum_{j \le m} z_j v_j",
        r"\sum_i \|x_i - \hat{x}_i\|^2 = (n - 1) \sum_{j > m} \lambda_j",
        "No other m axes rebuild the rows with less squared error.",
    ),
}

TEXT = Text(
    title="PCA",
    summary="Turn an axis to the greatest variance, and keep only the place along it.",
    intro="Rows with many numbers are hard to see, and their numbers often repeat each other. "
    "Principal component analysis finds the direction in which the rows spread most, then "
    "the next at right angles to it. A row's places along the first few directions can then "
    "stand in for all its numbers.",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    vary="data.noise:1,2,3",
    order=2,
    card=0.8,
)
