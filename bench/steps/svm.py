"""An RBF machine for two classes against LIBSVM, which cannot be stepped."""

import numpy as np
from sklearn.svm import SVC

from algos.svm import svm
from bench.contest import (
    Contest,
    same,
)

ROWS = (500, 2_000, 5_000)


def contest(X, classes):
    y, gamma = classes % 2, 1 / X.shape[1]

    def check(found, model):
        same(np.ravel(found.decisions(X)), model.decision_function(X), within=0.01)

    return Contest(lambda: svm(X, y, gamma=gamma), [lambda: SVC(gamma=gamma).fit(X, y)], check)
