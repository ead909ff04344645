"""Gradient boosting: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

WAVE = "data=wave&rows=120&max_depth=2"

NOISY = "data=wave&rows=300&data.noise=2&max_depth=2&rounds=100&learning_rate=1"

FLIPPED = "data=blobs&data.classes=2&rows=200&data.flip=0.1&rounds=50&learning_rate=0.3&max_depth=1"

TEXT = Text(
    title="Gradient boosting",
    summary="Each small tree is fitted to what the sum so far still gets wrong.",
    intro="One small tree predicts badly, but its errors can be predicted too. Gradient "
    "boosting starts from a constant, fits a small tree to what is still wrong, and adds "
    "a fraction of that tree to the prediction. Many such small corrections add up to a "
    "close fit.",
    about=About(
        assumes="The loss has a slope to follow. Unlike a forest it overfits as rounds are added, "
        "so their number must be chosen on held-out rows.",
        costs="One sort, then n × d operations a round for each level of the tree, and for each "
        "class if there are more than two. Rounds must run in order.",
        use="For the most accurate models of tables, when there is time to tune rate and rounds.",
    ),
    presets={
        "works": Preset(
            "Residuals melt away",
            "Each small tree takes a bite out of the residuals, until their sum follows the wave.",
            f"{WAVE}&rounds=20&learning_rate=0.3",
        ),
        "slow": Preset(
            "Small steps need more rounds",
            "At a tenth of the rate, it takes about ten times the rounds to get as far.",
            f"{WAVE}&rounds=200&learning_rate=0.03",
        ),
        "overfit": Preset(
            "Too many full steps",
            "With no shrinkage the sum soon fits the noise: test error falls, then rises.",
            NOISY,
        ),
        "early": Preset(
            "Early stopping",
            "The same noisy wave. Held-out rows call a halt long before round 100, and it pays.",
            f"{NOISY}&patience=10",
        ),
        "classes": Preset(
            "Classes: logistic loss",
            "The trees add up log-odds. Points slide down the loss as their margins grow.",
            "data=moons&rows=200&data.noise=1.5&rounds=30&learning_rate=0.3&max_depth=2",
        ),
        "exponential": Preset(
            "Exponential loss and wrong labels",
            "AdaBoost's loss has no limit to a residual; the logistic one never passes 1.",
            f"{FLIPPED}&loss=exponential",
        ),
    },
    vary="learning_rate:0.03,0.1,0.3,1",
    order=3,
    card=0.15,
)
