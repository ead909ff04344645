"""Bayes classifier: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

BLOBS = "data=blobs&data.classes=3&data.noise=2.6"

ABOUT = About(
    assumes="Each class's density and prior are known, and all mistakes cost the same. With "
    "fitted normal densities this is QDA, which other models can beat. On a finite test set, "
    "luck can beat even the true rule.",
    costs="n × d² to fit the covariances, and K × d² for each prediction.",
    use="As the yardstick on generated data; as QDA when classes are roughly normal, differ "
    "in shape, and have many more rows than features.",
)

PRESETS = {
    "true": Preset(
        "The error nobody beats",
        "The classes overlap, so even the true densities make mistakes: the Bayes error.",
        f"{BLOBS}&rows=400",
    ),
    "fitted": Preset(
        "Fitted: QDA",
        "Densities fitted to 21 rows miss the best boundary, and err more in the long run.",
        f"{BLOBS}&rows=30&densities=fitted",
    ),
    "priors": Preset(
        "Shifting the priors",
        "Ten times the prior widens the first class's region. It is wrong here, and costs.",
        f"{BLOBS}&rows=400&favour=10",
    ),
    "shapes": Preset(
        "Unequal spreads",
        "A tight class beside a wide one: the best boundary is a closed curve round it.",
        "data=densities&data.classes=2&data.noise=1.6&rows=300",
    ),
    "moons": Preset(
        "Not normal: QDA is beaten",
        "Moons are not normal, so fitted normals err where an RBF machine does not.",
        "data=moons&rows=300&densities=fitted",
    ),
    "iris": Preset(
        "Iris",
        "Real data comes with no true densities. Fitted ones get over 90% of test rows right.",
        "data=iris&densities=fitted",
    ),
}


FORMULAS = {
    "density": (
        r"f_c(x) = \frac{\exp(-D^2 / 2)}{\sqrt{(2 \pi)^d |\Sigma_c|}}",
        r"D^2 = (x - \mu_c)^T \Sigma_c^{-1} (x - \mu_c)",
        "D counts deviations from the class's mean; the ellipses are at D = 1 and 2.",
    ),
    "prior": (
        r"P(c) \, f_c(x)",
        "The prior is how common the class is before x is seen.",
    ),
    "posterior": (
        r"P(c \mid x) = \frac{P(c) \, f_c(x)}{\sum_k P(k) \, f_k(x)}",
        "Bayes' theorem.",
    ),
    "decide": (
        r"\text{Bayes error} = E[1 - \max_c P(c \mid x)]",
        "With the true posteriors, this is what overlap costs any model.",
    ),
}

TEXT = Text(
    title="Bayes classifier",
    summary="Prior × density gives the posterior. With the true ones, no model errs less.",
    intro="Where classes overlap, every classifier makes some mistakes. The Bayes classifier "
    "asks how common each class is and how typical of it a row's values are, multiplies "
    "the two, and picks the largest. If both are known exactly, no rule makes fewer "
    "mistakes in the long run.",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    vary="favour:0.1,1,3,10",
    order=4,
    card=0.5,
)
