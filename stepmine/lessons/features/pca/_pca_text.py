"""The note and presets of the PCA lesson."""

from stepmine.lessons.text import About, Preset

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
