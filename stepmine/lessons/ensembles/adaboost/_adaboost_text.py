"""The note, presets and formulas of the AdaBoost lesson."""

from collections.abc import Mapping

from stepmine.lessons.text import About, Preset

ABOUT = About(
    assumes="A weak tree can beat guessing on any weighting, and the labels are mostly "
    "right: a wrong one keeps gaining weight. α here has the ½ of Freund and Schapire; "
    "scikit-learn's is twice as large and predicts the same.",
    costs="One sort, then n × d operations a round for each level of the tree.",
    use="To turn very simple rules into an accurate classifier with almost no tuning. Use "
    "deeper trees when features matter only together.",
)


PRESETS = {
    "works": Preset(
        "Stumps part two moons",
        "One stump is one straight cut. See what 3, 20 and 100 can do together.",
        "data=moons&rows=200&data.noise=1.5&rounds=100",
    ),
    "noise": Preset(
        "Wrong labels grow heavy",
        "A fifth of the labels are flipped. The trees chase them, and test error stays high.",
        "data=blobs&data.classes=2&rows=200&data.flip=0.2&rounds=100&max_depth=3",
    ),
    "xor": Preset(
        "Stumps fail XOR",
        "A sum of one-feature rules cannot say “both or neither”. Try depth 2.",
        "data=xor&rows=300&rounds=50",
    ),
    "flip": Preset(
        "Worse than chance helps too",
        "Random stumps: one with an error above ½ gets a negative α, which flips its vote.",
        "data=moons&rows=200&criterion=random&rounds=50",
    ),
    "iris": Preset(
        "Three classes: iris",
        "A stump names only two of three species, yet their vote tells all three apart.",
        "data=iris&rounds=20",
    ),
    "real": Preset(
        "Real votes",
        "The moons again: votes that say how sure each leaf is cut the loss far faster.",
        "data=moons&rows=200&data.noise=1.5&rounds=100&variant=real",
    ),
}


def formulas(two: bool, real: bool) -> Mapping[str, tuple[str, ...]]:
    vote = (
        r"\alpha_t = \frac{1}{2} \ln \frac{1 - \epsilon_t}{\epsilon_t}"
        + ("" if two else r" + \frac{1}{2} \ln (K - 1)"),
        "α with the ½. Books and libraries that leave it out get twice this α and the same "
        "predictions.",
    )
    step = r"\alpha_t \, y_i \, h_t(x_i)"
    result = (
        r"H(x) = \text{sign} \sum_t \alpha_t h_t(x)",
        "With the classes written as +1 and −1.",
    )
    if real:
        vote = (
            r"v_{tc}(x) = \frac{1}{2} \ln p_c - \frac{1}{2K} \sum_l \ln p_l",
            "p is each class's weight in the leaf, plus 1/2n. For two classes, one's lead "
            "is half the log-odds.",
        )
    if real or not two:
        step = r"2 (v_{t y_i}(x_i) - \bar{v}_t(x_i))"
        result = (
            r"H(x) = \arg\max_c \sum_t v_{tc}(x)",
            "v is a tree's vote for class c" + ("." if real else ": α if it names c, else 0."),
        )
    return dict.fromkeys(("perfect", "stuck", "done"), result) | {
        "start": (r"w_i = \frac{1}{n}", "The weights always add up to 1."),
        "fit": (
            r"\epsilon_t = \sum_{i : h_t(x_i) \neq y_i} w_i",
            "The error is the weight of the mistakes, not their number.",
        ),
        "vote": vote,
        "reweight": (
            rf"w_i \leftarrow \frac{{w_i \exp(-{step})}}{{Z_t}}",
            "Z makes the weights add up to 1. The product of all Z so far is the exponential loss.",
        ),
    }
