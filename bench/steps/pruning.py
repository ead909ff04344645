"""Both sides grow a Gini tree of depth 12 on the same rows and find its cost-complexity path.

Ours also scores each tree of the path on the other rows. scikit-learn would need a fit for each,
which is left out, so it has no steps to compare. Its path is by impurity and ours by errors.
"""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from algos.parts.evaluation.sampling import train_test_split
from algos.pruning import prune
from bench.contest import (
    Contest,
    same,
)
from bench.steps.decision_tree import gini

DEPTH = 12


def contest(X, y):
    growing = train_test_split(y, 0.3, np.random.default_rng(0))
    own = X[growing], y[growing]

    def theirs():
        model = DecisionTreeClassifier(max_depth=DEPTH, random_state=0)
        return model.cost_complexity_pruning_path(*own)

    def check(pruned, path):
        same(gini(pruned.full.probabilities(own[0])), path.impurities[0], within=0.01)

    return Contest(lambda: prune(X, y, np.random.default_rng(0), max_depth=DEPTH), [theirs], check)
