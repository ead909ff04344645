"""Bagging: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

VARIANCE = (
    r"\text{Var} = \rho \sigma^2 + \frac{1 - \rho}{T} \sigma^2",
    "The mean of T trees, each with variance σ² and correlated by ρ over training sets. "
    "More trees remove only the second term, and none of the bias.",
)

TEXT = Text(
    title="Bagging",
    summary="Trees grown on resampled rows each overfit in their own way; their vote is steadier.",
    intro="A deep decision tree changes a great deal when its training rows change a little. "
    "Bagging grows many trees, each on its own random sample of the rows, and lets them "
    "vote. Each tree makes its own mistakes, so in the vote they tend to cancel.",
    about=About(
        assumes="The model is unstable, so that other rows give another tree. Averaging lowers "
        "variance and leaves bias as it was.",
        costs="One whole tree a round; the rounds do not depend on each other.",
        use="To steady deep trees. The rows that a sample misses estimate the test error for "
        "free, too gloomily while there are few trees.",
    ),
    presets={
        "works": Preset(
            "A vote smooths ragged trees",
            "Each deep tree chases the noise in its own sample. Their vote beats the average tree.",
            "data=moons&rows=200&data.noise=2.5&rounds=25",
        ),
        "variance": Preset(
            "Variance falls",
            "Single trees jump from point to point. Their mean lies nearer the true wave.",
            "data=wave&rows=80&data.noise=1.5&rounds=25",
        ),
        "bias": Preset(
            "Bias stays",
            "A stump is too simple for a wave, and so is the mean of fifty stumps.",
            "data=wave&rows=150&rounds=50&max_depth=1",
        ),
        "out-of-bag": Preset(
            "A test set for free",
            "With enough trees, the out-of-bag error comes within three points of the test error.",
            "data=moons&rows=1000&data.noise=2.5&test_share=0.6&rounds=50",
        ),
    },
    vary="rounds:1,3,10,25,50",
    order=0,
)
