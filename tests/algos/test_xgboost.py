import numpy as np
import pytest

from algos import fit, record
from algos.gradient_boosting import gradient_boosting
from algos.xgboost import gain, leaf_weight, xgboost
from tests.algos.test_gradient_boosting import problem
from tests.spam_split import spambase

THEIR_NAMES = {"l2": "lambda", "min_hessian": "min_child_weight"}


def their_scores(package, model, X, y, new, **settings):
    """From the same start, by the package's exact method; (n, C)."""
    K = model.loss.K
    objective = {0: "reg:squarederror", 2: "binary:logistic"}.get(K, "multi:softprob")
    params = {THEIR_NAMES.get(name, name): value for name, value in settings.items()}
    params |= {"tree_method": "exact", "objective": objective, "nthread": 1}
    params |= {"num_class": K} if K > 2 else {}
    train, test = (
        package.DMatrix(rows, labels, base_margin=np.tile(model.start, (len(rows), 1)))
        for rows, labels in ((X, y), (new, None))
    )
    booster = package.train(params, train, len(model.rounds))
    return booster.predict(test, output_margin=True).reshape(len(new), -1)


@pytest.mark.parametrize("K", [0, 2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 3},
        {"max_depth": 2, "l2": 10, "learning_rate": 1},
        {"max_depth": 3, "gamma": 3, "l2": 0.5},
        {"max_depth": 3, "l2": 0, "min_hessian": 5},
    ],
)
def test_scores_agree_with_the_package(reference, rng, K, settings):
    X, y = problem(2, K)
    ours = fit(xgboost(X, y, rng, rounds=12, **settings))
    theirs = their_scores(reference("xgboost"), ours, X, y, X, **settings)
    assert np.allclose(ours.scores(X).T, theirs, 0, 1e-5)


def test_spambase_is_within_a_point_of_the_package(reference, outside_data, rng):
    X, y, test_X, test_y = spambase(outside_data, scaled=False)
    ours = fit(xgboost(X, y, rng, rounds=40))
    theirs = their_scores(reference("xgboost"), ours, X, y, test_X, max_depth=3)[:, 0] > 0
    assert abs(np.mean(ours.predict(test_X) == test_y) - np.mean(theirs == test_y)) < 0.01


def test_without_penalties_the_squared_loss_gives_plain_gradient_boosting(rng):
    X, y = problem(1, 0)
    plain = fit(gradient_boosting(X, y, None, rounds=10, learning_rate=0.3))
    assert np.allclose(fit(xgboost(X, y, rng, rounds=10, l2=0)).predict(X), plain.predict(X))


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_is_made_of_its_sample_and_its_last_splits_earn_gamma(seed):
    X, y = problem(seed, 2)
    settings = {"rounds": 8, "subsample": 0.5, "feature_share": 0.4, "gamma": 1.5}
    recording = record(xgboost(X, y, np.random.default_rng(seed), **settings))
    states = [step.state for step in recording.steps if step.label == "add"]
    assert len({now.used.tobytes() for now in states}) == 8
    for now, (member,) in zip(states, recording.result.rounds, strict=True):
        nodes, leaves = member.tree.nodes, member.tree.leaves(X)
        assert now.used.sum() == 100
        assert len({node.feature for node in nodes if node.children}) <= 1
        for leaf in set(leaves):
            own = now.used & (leaves == leaf)
            weight = now.residuals[0, own].sum() / (now.curvatures[0, own].sum() + 1)
            assert member.values[leaf] == pytest.approx(weight)
        for node in nodes:
            if node.children and set(node.children) <= set(leaves):
                assert gain(*member.sums[:, node.children].T.ravel(), 1) >= 1.5


def test_a_gain_is_twice_what_the_best_leaf_weights_take_off_the_loss():
    G, H = np.array([-4.0, 6, 2]), np.array([3.0, 2, 5])  # left, right, and both
    w = leaf_weight(G, H, 1)
    loss = G * w + (H + 1) * w**2 / 2
    assert w == pytest.approx([1, -2, -1 / 3])
    assert gain(-4, 3, 6, 2, 1) == pytest.approx(4 + 12 - 2 / 3)
    assert gain(-4, 3, 6, 2, 1) == pytest.approx(2 * (loss[2] - loss[0] - loss[1]))
