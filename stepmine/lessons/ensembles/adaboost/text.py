"""AdaBoost: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

TEXT = Text(
    title="AdaBoost",
    summary="Weak trees take turns at the points that the others get wrong, then vote.",
    intro="A rule with a single test is only a little better than guessing. AdaBoost fits such "
    "rules one after another, each time giving more weight to the rows that the last one "
    "got wrong. Then they vote, and the more accurate rules count for more.",
    about=About(
        assumes="A weak tree can beat guessing on any weighting, and the labels are mostly "
        "right: a wrong one keeps gaining weight. α here has the ½ of Freund and Schapire; "
        "scikit-learn's is twice as large and predicts the same.",
        costs="One sort, then n × d operations a round for each level of the tree.",
        use="To turn very simple rules into an accurate classifier with almost no tuning. Use "
        "deeper trees when features matter only together.",
    ),
    presets={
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
    },
    vary="rounds:1,3,20,100",
    order=2,
    card=0.2,
)
