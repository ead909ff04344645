"""Thirty trees of depth 3 on two classes, against scikit-learn's exact and histogram boosters.

One fit of either keeps every round's tree.
"""

from sklearn.base import clone
from sklearn.ensemble import GradientBoostingClassifier, HistGradientBoostingClassifier
from sklearn.metrics import log_loss

from algos.gradient_boosting import gradient_boosting
from bench.contest import Contest, as_good, overlapping, same

ROUNDS = 30
ROWS = (500, 5_000, 20_000)


def boosting(X, y, ours, *models):
    def check(boosted, model):
        new, classes = overlapping(5_000, X.shape[1], seed=1)
        both = boosted.probabilities(new), model.predict_proba(new)
        same(len(boosted.rounds), ROUNDS)
        as_good(*(log_loss(classes % 2, p) for p in both), within=0.1)

    theirs = [lambda model=model: clone(model).fit(X, y) for model in models]
    return Contest(ours, theirs, check, theirs)


def contest(X, classes):
    y = classes % 2
    return boosting(
        X,
        y,
        lambda: gradient_boosting(X, y, None, rounds=ROUNDS),
        GradientBoostingClassifier(n_estimators=ROUNDS, random_state=0),
        HistGradientBoostingClassifier(
            max_iter=ROUNDS, max_depth=3, min_samples_leaf=1, early_stopping=False
        ),
    )
