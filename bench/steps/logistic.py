"""Both sides minimise scikit-learn's default L2 loss, it by L-BFGS or Newton's method.

It keeps no steps, and a warm start would lose what L-BFGS has learnt of the curvature.
"""

from sklearn.linear_model import LogisticRegression

from algos.logistic import logistic
from bench.contest import Contest, same_probabilities


def contest(X, y):
    return Contest(
        lambda: logistic(X, y, penalty="l2", strength=1 / len(y)),
        [
            lambda solver=solver: LogisticRegression(solver=solver).fit(X, y)
            for solver in ("lbfgs", "newton-cholesky")
        ],
        same_probabilities(X, within=0.01),
    )
