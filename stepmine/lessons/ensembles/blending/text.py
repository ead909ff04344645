"""Blending: the texts that no run changes."""

from algos.blending import SUREST
from stepmine.lessons.wording import About, Preset, Text

DATA = "data=moons&rows=300&data.noise=2.5&data.seed=2"

UNLIKE = f"{DATA}&model2.k=1&model3.max_depth=8"

MEAN = (
    r"p = \sum_m w_m p_m",
    r"w_m \geq 0, \quad \sum_m w_m = 1",
    "A point in the triangle.",
)
REGRESS = (
    r"z = b + \sum_m w_m \ln \frac{p_m}{1 - p_m}",
    f"p is held within {1 - SUREST:.2f} and {SUREST}. The sigmoid, or for more classes the "
    "softmax, turns z into a probability. The weights have an L2 penalty of 1/n.",
)
ERROR = (
    r"E = \frac{1}{n} \sum_i \sum_c (p_{ic} - y_{ic})^2",
    "The Brier score, over the held-out rows. y is 1 for the true class, else 0.",
)
GAIN = (
    r"E = \sum_m w_m E_m - \sum_m w_m \overline{(p_m - p)^2}",
    "The models' mean error less their disagreement: alike models have nothing to gain.",
)

TEXT = Text(
    title="Blending",
    summary="Three models are mixed, with weights tuned on rows that none of them has seen.",
    intro="Different kinds of model go wrong on different rows. Blending fits three models, "
    "then mixes their probabilities. How much say each one gets is tuned on rows that "
    "were kept from all three, so a model cannot win by memorising.",
    about=About(
        assumes="The target is a class: this lesson does not blend regressions. The models make "
        "different mistakes, and enough rows are held out to tell how far to trust each. Error "
        "here is the Brier score: squared error, summed over classes.",
        costs="One fit of each model. The held-out rows are lost to them, and the weights' error "
        "on those rows flatters a little: judge by the test rows.",
        use="To combine unlike models quickly when rows are plentiful. With few rows, stack.",
    ),
    presets={
        "diverse": Preset(
            "Unlike models gain",
            "A line, neighbours and a tree err in different places. Their mix beats all three.",
            UNLIKE,
        ),
        "alike": Preset(
            "Alike models do not",
            "Three nearly straight boundaries make the same mistakes, so no mix helps.",
            f"{DATA}&model2=lda&model3=naive-bayes",
        ),
        "logits": Preset(
            "Regression on the logits",
            "These weights need not add up to 1, so they also set how sure the blend is.",
            f"{UNLIKE}&method=logits",
        ),
    },
    formulas={"split": ERROR, "fit": ERROR, "equal": GAIN, "shift": GAIN, "regress": REGRESS},
    vary="holdout:0.1,0.2,0.4,0.7",
    order=5,
)
