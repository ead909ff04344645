"""Naive Bayes: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

DAY = "temperature:cool,humidity:high,windy:true"
OUTLOOK_LAST = "temperature,humidity,windy,outlook"

ABOUT = About(
    assumes="The features are independent given the class, and numeric ones are normal "
    "within it. The product is only proportional to the posterior, and features that repeat "
    "each other are counted twice.",
    costs="One pass over the n × d values; then K × d factors for each prediction.",
    use="As a fast first model, with many features or few rows. Trust its ranking of the "
    "classes more than its probabilities.",
)


PRESETS = {
    "weather": Preset(
        "Will they play?",
        "Four small tables give a sunny, cool, humid, windy day a 20% chance of a game.",
        f"data=weather&smoothing=0&case=outlook:sunny,{DAY}",
    ),
    "zero": Preset(
        "One zero decides",
        "No overcast day was a “no”, so that factor is 0 and the other three cannot matter.",
        f"data=weather&smoothing=0&features={OUTLOOK_LAST}&case=outlook:overcast,{DAY}",
    ),
    "laplace": Preset(
        "Laplace mends the zero",
        "The same overcast day with 1 added to each count: 72% instead of certainty.",
        f"data=weather&smoothing=1&features={OUTLOOK_LAST}&case=outlook:overcast,{DAY}",
    ),
    "iris": Preset(
        "Numbers: iris",
        "A bell curve for each feature and species gets over 90% of the test rows right.",
        "data=iris",
    ),
    "mixed": Preset(
        "Mixed: penguins",
        "Counts for island and sex and bells for the sizes go into one product.",
        "data=penguins",
    ),
    "texts": Preset(
        "Texts",
        "Each word of a new text is a factor. A few telling ones name its topic.",
        "data=snippets&case=text:The+rocket+carried+a+telescope+into+orbit+after+the+rain",
    ),
    "correlated": Preset(
        "Correlated features",
        "Its ellipses cannot tilt, so it errs on streaks that straight lines part.",
        "data=stretched&data.classes=6&rows=400",
    ),
}


prior = (r"P(c) = \frac{n_c}{n}", "The share of the training rows that are in class c.")
FORMULAS = {
    "prior": prior,
    "begin": prior,
    "count": (
        r"P(x_j = v \mid c) = \frac{n_{cv} + a}{n_c + a V}",
        "a is added to each count, and V is the number of the feature's categories.",
    ),
    "normal": (
        r"p(x_j \mid c) = \frac{1}{\sigma \sqrt{2 \pi}} e^{-(x_j - \mu)^2 / 2 \sigma^2}",
        "μ and σ are the feature's within class c. This is a density, so it may exceed 1.",
    ),
    "multiply": (
        r"P(c \mid x) \propto P(c) \prod_j P(x_j \mid c)",
        "Multiplying assumes that the features are independent given the class.",
    ),
    "normalise": (
        r"P(c \mid x) = \frac{P(c) \prod_j P(x_j \mid c)}"
        r"{\sum_k P(k) \prod_j P(x_j \mid k)}",
        "The products become probabilities only when divided by their sum.",
    ),
}

TEXT = Text(
    title="Naive Bayes",
    summary="Count each feature within each class, then multiply a new case's factors.",
    intro="A new case needs a class, but too few rows match it exactly to go by. Naive Bayes "
    "looks at one feature at a time and asks how common the case's value is in each "
    "class. It multiplies those shares with the class's own share of the rows, as if the "
    "features were unrelated, and the largest product wins.",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    vary="smoothing:0,0.5,1,2,5",
    order=2,
)
