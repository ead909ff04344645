from itertools import product

import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.parts.trees.subtrees import Errors, Family, trimmed
from algos.pruning import best_on_path, cost_complexity, leaf_is_no_worse, link_strength, prune
from algos.tree import decision_tree
from tests.helpers import clumps


def noisy(seed, n=150):
    rng = np.random.default_rng(seed)
    X, y = clumps(seed, n=n, d=3)
    X += rng.normal(0, 2, X.shape)
    X[:, 2] = rng.integers(5, size=n)
    return X, y


def subtrees(tree, index=0):
    """Every way to prune the branch, as the set of nodes that still split."""
    yield frozenset()
    if children := tree.nodes[index].children:
        for parts in product(*(list(subtrees(tree, child)) for child in children)):
            yield frozenset([index]).union(*parts)


def judged(tree, splitting, X, y):
    """Errors and leaves, by predicting with the subtree."""
    small = trimmed(tree, np.isin(np.arange(len(tree.nodes)), list(splitting)))
    return int((small.predict(X) != y).sum()), sum(not node.children for node in small.nodes)


def pruned(seed, method):
    X, y = noisy(seed)
    options = {"method": method, "max_depth": 4 - seed % 2, "criterion": ("gini", "gain")[seed % 2]}
    run = record(prune(X, y, np.random.default_rng(seed), {2}, **options))
    growing = run.result.growing
    return run, (X[growing], y[growing]), (X[~growing], y[~growing])


@pytest.mark.parametrize("seed", range(4))
def test_each_tree_on_the_path_is_the_smallest_of_the_cheapest_for_its_alpha(seed):
    run, own, held = pruned(seed, "cost-complexity")
    full = run.result.full
    every = [judged(full, splitting, *own) for splitting in subtrees(full)]
    path = [step.state for step in run.steps if step.label == "cut"]
    assert len(path) > 1
    assert (np.diff([now.alpha for now in path]) > 0).all()
    for now in path:
        best = min(every, key=lambda tree, now=now: tree[0] + (now.alpha + 1e-6) * tree[1])
        assert judged(full, np.flatnonzero(now.splits), *own) == best
    scores = [judged(full, np.flatnonzero(step.state.splits), *held) for step in run.steps]
    assert scores[-1] == min(scores)
    assert (run.result.predict(held[0]) != held[1]).sum() == scores[-1][0]


@pytest.mark.parametrize("seed", range(4))
def test_reduced_error_finds_the_smallest_of_the_best_subtrees(seed):
    run, _, held = pruned(seed, "reduced-error")
    full = run.result.full
    scores = [judged(full, np.flatnonzero(step.state.splits), *held) for step in run.steps]
    assert scores[-1] == min(judged(full, splitting, *held) for splitting in subtrees(full))
    assert (np.diff(scores, axis=0) <= 0).all()


def test_the_path_of_a_regression_tree_agrees_with_scikit_learn(reference, rng):
    """For a response, errors and impurity are the same thing."""
    X = rng.normal(size=(300, 3)).astype(np.float32).astype(float)
    y = X[:, 0] * X[:, 1] + rng.normal(size=300)
    theirs = reference("sklearn.tree").DecisionTreeRegressor(max_depth=6, min_samples_leaf=4)
    path = theirs.cost_complexity_pruning_path(X, y)
    tree = fit(decision_tree(X, y, rng, criterion="variance", max_depth=6, min_leaf=4))
    errors = Errors.of(tree, X, y)
    steps = record(cost_complexity(Family.of(tree), errors, errors)).steps
    cuts = [step.state for step in steps if step.label == "cut"]
    assert [now.alpha / 300 for now in cuts] == pytest.approx(path.ccp_alphas[1:])
    assert [errors.total(now.splits) / 300 for now in cuts] == pytest.approx(path.impurities[1:])


def test_rows_of_an_unseen_category_are_counted_where_they_stop(rng):
    tree = fit(decision_tree([[0], [0], [1]], [0, 0, 1], rng, {0}, criterion="gain"))
    errors = Errors.of(tree, np.array([[1.0], [2], [2], [2]]), np.array([1, 1, 1, 0]))
    assert [errors.total(np.array([split, False, False])) for split in (True, False)] == [2, 3]


def test_with_no_rows_to_spare_it_refuses(rng):
    with pytest.raises(BadInput, match="too few"):
        fit(prune([[0], [1]], [0, 1], rng))


def test_the_formulas_by_hand_with_ties_going_to_the_smaller_tree():
    alphas = link_strength(np.array([10.0, 3]), np.array([4.0, 3]), np.array([5.0, 2]))
    assert alphas.tolist() == [1.5, 0]
    assert best_on_path(np.array([7.0, 5, 6, 5, 9])) == 3
    assert [leaf_is_no_worse(errors, 2) for errors in (1, 2, 3)] == [True, True, False]
