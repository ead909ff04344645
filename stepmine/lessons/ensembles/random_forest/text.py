"""Random forest: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

TEXT = Text(
    title="Random forest",
    summary="Bagging in which each split sees only a few features, so the trees err differently.",
    intro="Bagged trees tend to split on the same strong features, and so to make the same "
    "mistakes. A random forest offers each split only a few features, drawn at random. "
    "Each tree is a little worse, but they differ more, and their vote is often better.",
    about=About(
        assumes="Enough features carry signal that a random few usually hold one. Importance by "
        "impurity is measured on training rows, favours features with many values, is shared "
        "among correlated ones, and does not show cause.",
        costs="As bagging, but a split tries m features instead of all d.",
        use="As a strong first model for a table: it needs no scaling and little tuning.",
    ),
    presets={
        "works": Preset(
            "Three features at a time",
            "On wine, trees that see 3 of 13 features at a split are less alike than bagged ones.",
            "data=wine&rounds=25&test_share=0.7",
        ),
        "bagging": Preset(
            "Offer them all: bagging",
            "With all 13 on offer, the trees repeat each other's mistakes and the vote gains less.",
            "data=wine&rounds=25&test_share=0.7&max_features=13",
        ),
        "importance": Preset(
            "Finding what matters",
            "Only x1, x2 and x3 affect y. They earn the three longest bars.",
            "data=sparse&rows=300&data.correlation=0&rounds=25&min_leaf=5",
        ),
        "starved": Preset(
            "Too few on offer",
            "Three of 15 features matter. Offered one, most splits get noise: bagging does better.",
            "data=sparse&rows=300&data.dimensions=15&data.correlation=0&rounds=25&min_leaf=5"
            "&max_features=1",
        ),
    },
    vary="max_features:1,3,7,13",
    order=1,
)
