"""As for bagging, with √d features offered at each split."""

from sklearn.ensemble import RandomForestClassifier

from algos.bagging import random_forest
from bench.steps.bagging import voting

ROWS = (500, 5_000)


def contest(X, y):
    return voting(X, y, random_forest, RandomForestClassifier)
