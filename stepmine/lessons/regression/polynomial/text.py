"""Polynomial regression: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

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


FORMULAS = {
    "fit": (
        r"\hat{y} = w_0 + w_1 u + w_2 u^2 + \dots + w_p u^p",
        "u is the feature mapped to −1…1. The model is linear in its weights, so least "
        "squares finds them.",
    ),
    "validate": (
        r"\text{CV} = \frac{1}{n} \sum_i (y_i - \hat{y}_i^{(-)})^2",
        "Each training row is predicted by the fit, scaling included, that left out its fold.",
    ),
    "choose": (
        r"R^2 = 1 - \frac{\sum (y - \hat{y})^2}{\sum (y - \bar{y})^2}",
        "On test rows the errors can outweigh the total, and then R² is negative.",
    ),
}


TEXT = Text(
    title="Polynomial regression",
    summary="Raise the degree: the training error only falls, but the error on unseen rows turns.",
    intro="A straight line cannot follow a curve, so we add powers of the feature: its square, "
    "its cube and so on. Each power fits the training rows better, but too many chase "
    "their noise. Rows held out of the fit show where to stop.",
    vary="rows:15,25,40,100,300",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    order=2,
    card=0.8,
)
