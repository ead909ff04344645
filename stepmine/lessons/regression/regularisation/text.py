"""Ridge and lasso: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

SPARSE = "data=sparse&rows=60&data.dimensions=12"


def formulas(lasso: bool) -> Formulas:
    fit = (
        r"\sum_i (y_i - \hat{y}_i)^2 + \alpha \sum_j w_j^2",
        "The fit is where an orange contour of the error touches the disc. A disc has no "
        "corners, so weights only shrink.",
    )
    if lasso:
        fit = (
            r"\frac{1}{2n} \sum_i (y_i - \hat{y}_i)^2 + \alpha \sum_j |w_j|",
            "The fit is where an orange contour of the error touches the diamond. At a "
            "corner, a weight is exactly 0.",
        )
    return {
        "start": (
            r"z_j = \frac{x_j - \bar{x}_j}{s_j}",
            "Each fit learns the means, and the deviations s if it standardises, from "
            "its own rows.",
        ),
        "fit": fit,
        "choose": (
            fit[0],
            "The kept weights are fitted to all training rows. Test rows had no say in α.",
        ),
    }


TEXT = Text(
    title="Ridge and lasso",
    summary="Charge for large weights: ridge shrinks them all, and lasso sets some to zero.",
    intro="With many features and few rows, least squares finds large weights that fit noise. "
    "Ridge and lasso add a charge for large weights, whose strength is α. Ridge shrinks "
    "every weight a little, while lasso sets the least useful ones to exactly 0.",
    vary="penalty:ridge,lasso",
    about=About(
        assumes=(
            "The response is linear in the features, with small weights (ridge) or few that "
            "matter (lasso). α is scaled as in scikit-learn, so the two penalties' α cannot be "
            "compared. The intercept is not penalised."
        ),
        costs="n × d² operations for each fold, then about d³ for each α.",
        use=(
            "With many or correlated features and few rows. Lasso also selects features, though "
            "among near copies its pick is arbitrary."
        ),
    ),
    presets={
        "lasso": Preset(
            "Lasso zeroes weights",
            "Only x1, x2 and x3 matter. Lasso keeps them, and sets most others to exactly 0.",
            f"{SPARSE}&penalty=lasso",
        ),
        "ridge": Preset(
            "Ridge shrinks them",
            "The same data. Ridge makes the weights smaller, but none of them 0.",
            f"{SPARSE}&penalty=ridge",
        ),
        "wide": Preset(
            "More features than rows",
            "50 features, 35 training rows. A small α fits them all but fails on held-out rows.",
            "data=sparse&rows=50&data.dimensions=50&penalty=lasso",
        ),
        "strong": Preset(
            "Too strong a penalty",
            "At α = 1.5 lasso drops features that matter, and the test score suffers.",
            f"{SPARSE}&penalty=lasso&alpha=1.5",
        ),
        "diabetes": Preset(
            "Diabetes, by a validation set",
            "Body mass index and triglycerides enter first. One held-out fifth chooses α.",
            "data=diabetes&penalty=lasso&validation=holdout",
        ),
    },
    order=3,
)
