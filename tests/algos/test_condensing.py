import math
from collections import Counter

import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.condensing import condensing, misclassified, outvoted
from tests.helpers import clumps


def hart_by_loops(X, y, order):
    store, size = [order[0]], 0
    while size < len(store):
        size = len(store)
        for i in order:
            nearest = min(sorted(store), key=lambda j, i=i: round(math.dist(X[i], X[j]), 9))
            if i not in store and y[nearest] != y[i]:
                store.append(i)
    return store


def wilson_by_loops(X, y, k):
    def vote(i):
        others = sorted(set(range(len(X))) - {i}, key=lambda j: (math.dist(X[i], X[j]), j))
        return Counter(y[others[:k]]).most_common(1)[0][0]

    return [i for i in range(len(X)) if vote(i) == y[i]]


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_plain_loops(seed, whole):
    X, y = clumps(seed, 70)
    X = X.round() if whole else X
    edited = wilson_by_loops(X, y, 3)
    for method, rows in (("hart", range(70)), ("wilson", edited), ("both", edited)):
        order = np.random.default_rng(seed).permutation(rows).tolist()
        run = record(condensing(X, y, np.random.default_rng(seed), method=method))
        expected = edited if method == "wilson" else hart_by_loops(X, y, order)
        assert run.steps[-1].state.rows.tolist() == expected


@pytest.mark.parametrize("seed", range(8))
def test_the_condensed_rows_classify_every_training_row(seed, rng):
    X, y = clumps(seed, 150, 3, 4)
    model = fit(condensing(X, y, rng))
    assert len(model.X) < len(X)
    assert model.predict(X).tolist() == y.tolist()


def test_editing_that_would_leave_nothing_is_refused(rng):
    with pytest.raises(BadInput, match="leave none"):
        fit(condensing([[0], [1], [5], [6]], [0, 1, 0, 1], rng, method="wilson", k=1))


def test_wrong_rows_by_hand():
    y = np.array([0, 0, 1])
    assert outvoted(y, np.array([[1, 2], [2, 0], [0, 1]])).tolist() == [False, True, True]
    assert misclassified(y, nearest=np.array([0, 2, 2])).tolist() == [False, True, False]
