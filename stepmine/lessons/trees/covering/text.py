"""Covering rules: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

TEXT = Text(
    title="Covering rules",
    summary="Build a rule test by test until it is pure, set its rows aside, and begin another.",
    intro="A list of if-then rules is the easiest kind of model to read. PRISM makes one "
    "for a class by adding tests until the rule covers only that class, sets those "
    "rows aside, and starts again. 1R is simpler still: it uses just the one best "
    "feature.",
    about=About(
        assumes="Each class is a few boxes in the features. PRISM also assumes that no "
        "label is wrong.",
        costs="Each test of each rule looks at every possible test on the rows that are left.",
        use="When the model must be read, and 1R as a baseline for any other. Unlike a "
        "tree's, the rules may overlap or leave gaps.",
    ),
    presets={
        "works": Preset(
            "The weather table",
            "Six rules cover all 14 days, where the tree needs five leaves.",
            "data=weather",
        ),
        "one-rule": Preset(
            "1R", "Outlook alone gets 10 of the 14 days right.", "data=weather&method=one-rule"
        ),
        "iris": Preset(
            "Rules on numbers",
            "One test covers all of setosa. The other species overlap, and take more.",
            "data=iris&min_rows=3",
        ),
        "overfit": Preset(
            "Overfitting",
            "Dozens of rules chase wrong labels, and test rows fare far worse than training rows.",
            "data=moons&rows=200&data.flip=0.2&parts=20",
        ),
    },
    formulas={
        "feature": (
            r"\text{errors} = \sum_v (t_v - p_v)",
            "Of the t rows with the value v, p have its commonest class.",
        ),
        "choose": (
            r"\arg\min_\text{feature} \text{errors}",
            "Of equals, the first. A feature with many values can win by learning the rows.",
        ),
        "start": (r"\text{if true then } c", "The rule begins by covering every row that is left."),
        "test": (
            r"\arg\max_\text{test} \frac{p}{t}",
            "The rule would then cover t rows, of which p have its class. Of equals, the larger p.",
        ),
        "cover": (
            r"p = t",
            "Or else no test can help. The rows come back when the next class begins.",
        ),
        "done": (
            r"\text{the most accurate rule that holds}",
            "Of equals, the first decides. If none holds, the commonest class.",
        ),
    },
    vary="min_rows:1,2,3,5",
    also="OneR rule induction sequential covering separate and conquer",
    order=2,
    card=0.3,
)
