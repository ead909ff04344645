import numpy as np
import pytest

from algos import fit
from algos.bagging import bagging, random_forest
from algos.parts.trees.forest_scores import correlations, importances
from tests.helpers import clumps
from tests.spam_split import spambase


def test_spambase_is_within_a_point_of_scikit_learn(reference, outside_data, rng):
    X, y, test_X, test_y = spambase(outside_data, scaled=False)
    theirs = reference("sklearn.ensemble").RandomForestClassifier(25, random_state=0).fit(X, y)
    ours = fit(random_forest(X, y, rng, rounds=25))
    assert abs(np.mean(ours.predict(test_X) == test_y) - theirs.score(test_X, test_y)) < 0.01


@pytest.mark.parametrize("regress", [False, True])
def test_importances_agree_with_scikit_learn(reference, rng, regress):
    X, y = clumps(1, n=400, d=4)
    y = X[:, 0] * X[:, 1] + X[:, 2] if regress else (y + (rng.random(400) < 0.3)) % 3
    (member,) = fit(bagging(X, y, rng, rounds=1, max_depth=3, min_leaf=10)).members
    trees = reference("sklearn.tree")
    kind = trees.DecisionTreeRegressor if regress else trees.DecisionTreeClassifier
    theirs = kind(max_depth=3, min_samples_leaf=10, random_state=0).fit(X, y, member.counts)
    assert np.allclose(importances(member.tree, 4), theirs.feature_importances_)


@pytest.mark.parametrize("seed", range(3))
def test_every_split_takes_one_of_a_fresh_few(seed):
    X, y = clumps(seed, d=9)
    rng = np.random.default_rng(seed)
    for member in fit(random_forest(X, rng.permutation(y), rng, rounds=3)).members:
        splits = {i: node.feature for i, node in enumerate(member.tree.nodes) if node.children}
        assert splits.keys() == member.offered.keys()
        assert all(len(few) == 3 and splits[i] in few for i, few in member.offered.items())
        assert len(set(map(tuple, member.offered.values()))) > 3


def test_offering_every_feature_is_bagging():
    X, y = clumps(0, d=4)
    forest = fit(random_forest(X, y, np.random.default_rng(1), rounds=4, max_features=4))
    bagged = fit(bagging(X, y, np.random.default_rng(1), rounds=4))
    assert [m.tree for m in forest.members] == [m.tree for m in bagged.members]


def test_the_running_correlation_is_the_mean_over_pairs(rng):
    errors = rng.normal(size=(6, 30)) + rng.normal(size=30)
    first, *_, last = correlations(iter([*errors, np.zeros(30)]))
    assert first is None
    assert last == pytest.approx(np.corrcoef(errors)[np.triu_indices(6, 1)].mean())
