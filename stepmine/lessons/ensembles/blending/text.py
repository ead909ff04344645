"""Blending: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

DATA = "data=moons&rows=300&data.noise=2.5&data.seed=2"

UNLIKE = f"{DATA}&model2.k=1&model3.max_depth=8"

TEXT = Text(
    title="Blending",
    summary="Three models are mixed, with weights tuned on rows that none of them has seen.",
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
    order=5,
)
