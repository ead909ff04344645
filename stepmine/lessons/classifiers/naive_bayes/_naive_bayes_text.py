"""The note and presets of the naive Bayes lesson."""

from stepmine.lessons.text import About, Preset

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
    "correlated": Preset(
        "Correlated features",
        "Its ellipses cannot tilt, so it errs on streaks that straight lines part.",
        "data=stretched&data.classes=6&rows=400",
    ),
}
