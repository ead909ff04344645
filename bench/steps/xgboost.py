"""As for gradient boosting, against the package's exact method and its default, histograms."""

import numpy as np
from xgboost import XGBClassifier

from algos.xgboost import xgboost
from bench.steps.gradient_boosting import ROUNDS, boosting

ROWS = (500, 5_000, 20_000)


def contest(X, classes):
    y = classes % 2
    return boosting(
        X,
        y,
        lambda: xgboost(X, y, np.random.default_rng(0), rounds=ROUNDS),
        *(
            XGBClassifier(n_estimators=ROUNDS, max_depth=3, tree_method=m)
            for m in ("exact", "hist")
        ),
    )
