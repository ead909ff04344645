"""Least squares: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

ABOUT = About(
    assumes=(
        "The response is a straight-line function of the features, plus independent noise "
        "of equal variance. Residuals always sum to zero, which shows none of that. A slope "
        "describes association, not cause."
    ),
    costs="n × d² operations, with no rounds and nothing to tune.",
    use=(
        "As the first model for a number, and when its weights must be read. Plot the "
        "residuals, and predict only within the observed range."
    ),
)


PRESETS = {
    "works": Preset(
        "A line through noise",
        "Drag L and R and try to beat it: no line has smaller squares than the fitted one.",
        "data=line&rows=20&data.noise=1.8",
    ),
    "curve": Preset(
        "A curve in disguise",
        "The residuals sum to zero, yet they bend: the relation is not a line.",
        "data=parabola&rows=50",
    ),
    "fan": Preset(
        "Unequal variance",
        "The slope is about right, but errors are far larger on the right than on the left.",
        "data=line&rows=150&data.flaw=fan",
    ),
    "drift": Preset(
        "Dependent residuals",
        "Read x1 as time. R² is high, but each residual resembles the one before.",
        "data=line&rows=150&data.flaw=drift",
    ),
    "lever": Preset(
        "One point as a lever",
        "A single far point takes away most of the slope that all the others show.",
        "data=line&rows=20&data.flaw=lever&test_share=0",
    ),
    "beyond": Preset(
        "Extrapolation",
        "Made-up heights of children fit a line well. At 30, it predicts over 2.5 metres.",
        "data=typed&data.table=age,height%0A2,86%0A3,97%0A3.5,98%0A5,111%0A6,114%0A7.5,126%0A9,132%0A10,140&target=height&case=age:30",
    ),
    "diabetes": Preset(
        "Ten predictors: diabetes",
        "Each feature can only lower the training squares. Together they explain about half.",
        "data=diabetes",
    ),
    "redundant": Preset(
        "Redundant features: penguins",
        "The last 0/1 feature of each category follows from the others, so it gets no weight.",
        "data=penguins&target=body_mass_g",
    ),
}


def formulas(single: bool) -> Formulas:
    turn = (
        r"w = \frac{\sum_i (x_i - \bar{x})(y_i - \bar{y})}{\sum_i (x_i - \bar{x})^2}",
        "The slope is the sum of products over the sum of squares, both about the means.",
    )
    if not single:
        turn = (
            r"\Delta w_j = \frac{\sum_i z_i r_i}{\sum_i z_i^2}",
            "z is the part of feature j that earlier features cannot predict, and r the "
            "residual so far.",
        )
    return {
        "guess": (
            r"\sum_i (y_i - \hat{y}_i)^2",
            "Residuals are measured straight up, then squared.",
        ),
        "centre": (
            r"b = \bar{y} - w \cdot \bar{x}",
            "This intercept makes the residuals sum to zero.",
        ),
        "turn": turn,
        "redundant": (
            r"\sum_i z_i^2 = 0",
            "Nothing of this feature is new, so many sets of weights fit equally well.",
        ),
        "split": (
            r"\sum (y - \bar{y})^2 = \sum (\hat{y} - \bar{y})^2 + \sum (y - \hat{y})^2",
            r"R^2 = 1 - \frac{\text{residual}}{\text{total}}",
            "Total = explained + residual holds for a least-squares fit with an intercept, "
            "not for lines in general.",
        ),
        "check": (
            r"r_i = y_i - \hat{y}_i",
            "Leverage is the share of a row's prediction that comes from its own response.",
        ),
        "done": (
            r"\hat{y} = b + w \cdot x",
            "The intercept b means little if 0 is outside the observed range.",
        ),
    }


TEXT = Text(
    title="Least squares",
    summary="Shift and turn a line until the squares on its residuals are as small as can be.",
    intro="Rows show a number that seems to rise or fall with another, and we want to predict "
    "it. Any line misses each row by some amount, its residual. Least squares picks the "
    "line whose squared residuals add up to the least.",
    vary="data.noise:0.5,1,1.8,3",
    about=ABOUT,
    presets=PRESETS,
    order=0,
    card=0.4,
)
