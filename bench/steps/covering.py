"""scikit-learn has no rule learner."""

from algos.covering import covering
from bench.contest import Contest

ROWS = (500, 2_000)


def contest(X, y):
    return Contest(lambda: covering(X, y, min_rows=5))
