from itertools import cycle

import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.perceptron import perceptron
from tests.helpers import clumps

XOR = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


def in_order(X, y, **params):
    return perceptron(X, y, np.random.default_rng(0), shuffle=False, **params)


@pytest.mark.parametrize("d", [1, 2, 6])
@pytest.mark.parametrize("epochs", [1, 4])
def test_two_classes_agree_with_scikit_learn(reference, d, epochs):
    X, y = clumps(d, d=d, k=2)
    X += np.random.default_rng(d).normal(0, 4, X.shape)
    visited = [state.row for label, state in in_order(X, y) if label == "mistake"]
    updates = int(np.flatnonzero(np.diff(visited) <= 0)[epochs - 1]) + 1
    ours = fit(in_order(X, y, updates=updates, pocket=False))
    linear = reference("sklearn.linear_model")
    theirs = linear.Perceptron(max_iter=epochs, tol=None, shuffle=False).fit(X, y)
    assert ours.W[1] == pytest.approx([*theirs.intercept_, *theirs.coef_[0]])
    assert ours.W[0] == pytest.approx(-ours.W[1])
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


@pytest.mark.parametrize(("k", "d"), [(3, 1), (4, 2), (7, 3)])
def test_many_classes_agree_with_plain_loops(k, d):
    X, y = clumps(k, d=d, k=k)
    rows, tried = [([1, *x], own) for x, own in zip(X, y, strict=True)], [np.zeros((k, 1 + d))]
    for x, own in cycle(rows):
        W = tried[-1]
        other = max((c for c in range(k) if c != own), key=(W @ x).__getitem__)
        if W[own] @ x <= W[other] @ x:
            tried.append(W + np.outer(np.eye(k)[own] - np.eye(k)[other], x))
        if len(tried) > 60:
            break
    best = min(tried[1:], key=lambda W: sum((W @ x).argmax() != own for x, own in rows))
    assert pytest.approx(tried[-1]) == fit(in_order(X, y, updates=60, pocket=False)).W
    assert pytest.approx(best) == fit(in_order(X, y, updates=60)).W


@pytest.mark.parametrize("seed", range(20))
def test_separable_classes_take_no_more_updates_than_the_bound(seed):
    rng = np.random.default_rng(seed)
    k, d = rng.integers(2, 6), rng.integers(1, 6)
    rows = np.insert(rng.uniform(-2, 2, (300, d)), 0, 1, axis=1)
    truth = rng.normal(size=(k, 1 + d)) * [0.2, *[1] * d]
    scores = rows @ truth.T / np.linalg.norm(truth)
    leads = np.diff(np.sort(scores)[:, -2:])[:, 0]
    clear = leads > np.quantile(leads, 0.3)
    X, y = rows[clear, 1:], scores[clear].argmax(axis=1)
    bound = 2 * (rows[clear] ** 2).sum(axis=1).max() / leads[clear].min() ** 2
    run = record(perceptron(X, y, rng, updates=100_000))
    assert run.steps[-1].state.t <= bound
    assert run.result.predict(X).tolist() == y.tolist()


def test_xor_comes_back_to_its_start_after_every_round():
    run = record(in_order(*XOR, updates=40, pocket=False))
    rounds = [s.state for s in run.steps if s.label == "update" and s.state.t % 4 == 0]
    assert len(rounds) == 10
    assert not any(now.W.any() for now in rounds)


def test_one_class_is_refused():
    with pytest.raises(BadInput, match="only one class"):
        fit(in_order(XOR[0], [1, 1, 1, 1]))
