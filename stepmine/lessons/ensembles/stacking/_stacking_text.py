"""Stacking's note, and its formula for each step."""

from stepmine.lessons.text import About

ABOUT = About(
    assumes="The target is a class: this lesson does not stack regressions. The table shows how "
    "the models behave on new rows only if each entry comes from a model that never saw that "
    "row, so each fit learns its own gap fillers, encoding and scaling.",
    costs="Each model is fitted once per fold and once more, then the meta-learner once.",
    use="To combine unlike models without giving up any rows. Expect about the best model's "
    "accuracy or a little more, and judge by the test rows.",
)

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
FORMULAS = {
    "deal": UNSEEN,
    "predict": UNSEEN,
    "leak": LEAK,
    "learn": LEARN,
    "refit": RESULT,
    "done": RESULT,
}
