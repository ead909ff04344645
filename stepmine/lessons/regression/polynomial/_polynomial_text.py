"""The note and presets of the polynomial regression lesson."""

from stepmine.lessons.text import About, Preset

ABOUT = About(
    assumes=(
        "The response is a smooth curve in each feature, and several features' curves add "
        "up. New cases lie within the observed range: beyond it, high powers shoot off."
    ),
    costs="n × (d × degree)² operations for each fold.",
    use=(
        "For a gentle bend that a line misses. Choose the degree on held-out rows, never by "
        "training error."
    ),
)


PRESETS = {
    "works": Preset(
        "Too stiff, right, too wild",
        "Training error falls with every degree. Cross-validated error falls, then rises.",
        "data=wave&rows=40&data.noise=1.3&degree=12",
    ),
    "under": Preset(
        "Underfitting",
        "A line cannot follow a wave: it does badly on training and test rows alike.",
        "data=wave&rows=100&degree=1&keep=last",
    ),
    "over": Preset(
        "Degree 15: negative test R²",
        "Huge weights chase the noise. On test rows it is worse than guessing their mean.",
        "data=wave&rows=30&data.noise=1.3&degree=15&keep=last",
    ),
    "plenty": Preset(
        "More rows tame it",
        "With 1,000 rows, the same degree 15 does as well on test rows as on training rows.",
        "data=wave&rows=1000&data.noise=1.3&degree=15&keep=last",
    ),
}
