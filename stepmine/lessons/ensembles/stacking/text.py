"""Stacking: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

DATA = "data=moons&rows=300&data.flip=0.15&data.seed=0&folds=3&model2.k=15&model3.max_depth=12"

UNSEEN = (
    r"z_{im} = p_m^{(-k(i))}(x_i)",
    "Row i's entry comes from model m fitted without k(i), the fold that holds the row.",
)
LEARN = (
    r"g = \arg\min_g \sum_i -\ln g(z_i)_{y_i} + \text{penalty}",
    "The meta-learner g sees only the table, so its own score there flatters. Its weights have "
    "a small L2 penalty.",
)
RESULT = (
    r"P(y \mid x) = g(p_A(x), p_B(x), p_C(x))",
    "A new row goes through the models fitted to all training rows, then through g.",
)
LEAK = (r"z_{im} = p_m(x_i)", "A mistake: the model has seen row i and its class.")

FILLING = ("deal", "predict", "leak")

TEXT = Text(
    title="Stacking",
    summary="Models predict rows that they have not seen, and another learns whom to believe.",
    intro="Given several models, which should you believe? Stacking has each model predict rows "
    "that it did not learn from, and writes those predictions in a table. One more model "
    "then learns from the table how to combine them.",
    about=About(
        assumes="The target is a class: this lesson does not stack regressions. The table shows "
        "how the models behave on new rows only if each entry comes from a model that never saw "
        "that row, so each fit learns its own gap fillers, encoding and scaling.",
        costs="Each model is fitted once per fold and once more, then the meta-learner once.",
        use="To combine unlike models without giving up any rows. Expect about the best model's "
        "accuracy or a little more, and judge by the test rows.",
    ),
    presets={
        "works": Preset(
            "Learning whom to believe",
            "The deep tree memorises wrong labels. The folds expose it, and the neighbours lead.",
            DATA,
        ),
        "leak": Preset(
            "Mistake: no folds",
            "On rows that it has seen the tree looks perfect. The stack trusts it, and does worse.",
            f"{DATA}&leak=true",
        ),
        "network": Preset(
            "A network on top",
            "A small network reads the same table, and does about as well as the regression.",
            f"{DATA}&meta=network",
        ),
        "noise": Preset(
            "Nothing to learn",
            "The classes are pure noise. Table and test rows agree: about half are right.",
            "data=uniform&rows=500&model3.max_depth=12",
        ),
    },
    formulas={
        "deal": UNSEEN,
        "predict": UNSEEN,
        "leak": LEAK,
        "learn": LEARN,
        "refit": RESULT,
        "done": RESULT,
    },
    vary="folds:2,3,5,10",
    order=6,
)
