"""Bias and variance: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

PRESETS = {
    "works": Preset(
        "The trade-off",
        "One neighbour follows each sample's noise; 21 flatten the wave. The least error lies "
        "between.",
        "data=wave&rows=300&data.noise=2&size=50&model=knn&model.k=21",
    ),
    "polynomial": Preset(
        "Polynomials",
        "Low degrees all miss the wave in the same way. High degrees each miss it in their own.",
        "data=wave&rows=300&data.noise=1.5&data.seed=1&size=30&model=polynomial&model.degree=7",
    ),
    "more-data": Preset(
        "More rows, less variance",
        "With 500 rows in a sample, not 30, the variance nearly vanishes. The straight line's "
        "bias stays.",
        "data=wave&rows=300&data.noise=1.5&data.seed=1&size=500&model=polynomial&model.degree=7",
    ),
    "real": Preset(
        "Real data hides the noise",
        "Deeper trees vary more. With the truth unknown, bias² and noise can only be shown as one.",
        "data=diabetes&samples=10&model=decision-tree&model.max_depth=6",
    ),
}


TEXT = Text(
    title="Bias and variance",
    summary=(
        "Fit one model to many samples: is it wrong in the same way, or in a new way each time?"
    ),
    intro="A model can be wrong in two ways. One that is too simple misses the pattern in the same "
    "way whatever rows it learns from: that is bias. One that is too flexible follows each "
    "sample's noise: that is variance. Fitting many samples shows how much there is of each.",
    about=About(
        assumes="A number to predict, and squared error. Noise can be told from bias only if the "
        "true function is known, which it is for generated data alone.",
        costs="One fit for every sample at every setting.",
        use="To see why a model fails. More rows or averaging lower variance; bias needs a more "
        "flexible model or better features.",
    ),
    presets=PRESETS,
    vary="size:30,50,100,300",
    order=2,
)


def formulas(known: bool) -> Formulas:
    bias = r"\text{bias}^2 = (\bar f(x) - f(x))^2"
    error = r"\text{error} = \text{bias}^2 + \text{variance} + \text{noise}"
    return {
        "draw": (
            r"y = f(x) + \varepsilon",
            "Each response is a true function f plus noise. Another sample would give another fit.",
        ),
        "fit": (
            r"\hat f_b = \text{fit}(\text{sample } b)",
            "The same model and settings each time; only the sample differs.",
        ),
        "split": (
            bias if known else r"\text{bias}^2 + \text{noise} = (\bar f(x) - y)^2",
            r"\text{variance} = \frac{1}{B} \sum_b (\hat f_b(x) - \bar f(x))^2",
            "The line over f marks the average of the B fits. Both are then averaged over the "
            "test rows. About 1/B of the variance shows as bias², since B is finite.",
        ),
        "compare": (error, "The expected squared error on a new row. No model removes the noise."),
    }
