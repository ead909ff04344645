import numpy as np
import pytest

from algos import BadInput, fit, record
from algos.adaboost import (
    adaboost,
    leads,
    normaliser,
    real_votes,
    reweight,
    vote_weight,
    weighted_error,
)
from algos.parts.trees.levels import Level
from algos.parts.trees.splits import searching
from algos.parts.trees.weak_trees import heaviest
from tests.helpers import clumps


def votes_of(run):
    return [step.state for step in run.steps if step.label == "vote"]


def test_ten_points_on_a_line_as_worked_by_hand(rng):
    X, y = np.arange(10.0)[:, None], np.array([1, 1, 1, 0, 0, 0, 1, 1, 1, 0])
    run = record(adaboost(X, y, rng, rounds=3, criterion="error"))
    assert [member.tree.nodes[0].threshold for member in run.result.members] == [2.5, 8.5, 5.5]
    assert [state.error for state in votes_of(run)] == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert [state.alpha for state in votes_of(run)] == pytest.approx(
        np.log([7 / 3, 11 / 3, 9 / 2]) / 2
    )
    assert run.result.predict(X).tolist() == y.tolist()


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("depth", "criterion"), [(1, "gini"), (1, "entropy"), (2, "gini")])
@pytest.mark.parametrize("seed", range(2))
def test_agrees_with_scikit_learn(classes, depth, criterion, seed, reference, rng):
    X, y = clumps(seed, n=400, d=3, k=classes)
    X = (X + rng.normal(0, 2, X.shape)).astype(np.float32).astype(float)  # as their trees see it
    weak = reference("sklearn.tree").DecisionTreeClassifier(max_depth=depth, criterion=criterion)
    theirs = (
        reference("sklearn.ensemble")
        .AdaBoostClassifier(weak, n_estimators=15, random_state=0)
        .fit(X, y)
    )
    run = record(adaboost(X, y, rng, rounds=15, max_depth=depth, criterion=criterion))
    assert [state.error for state in votes_of(run)] == pytest.approx(theirs.estimator_errors_)
    assert [2 * state.alpha for state in votes_of(run)] == pytest.approx(theirs.estimator_weights_)
    assert run.result.predict(X).tolist() == theirs.predict(X).tolist()


@pytest.mark.parametrize(
    ("variant", "low", "high"), [("discrete", 0.10, 0.13), ("real", 0.045, 0.065)]
)
def test_nested_spheres(variant, low, high, rng):
    X = rng.normal(size=(12_000, 10))
    y = ((X**2).sum(axis=1) > 9.34).astype(int)
    stump, boosted = (
        fit(adaboost(X[:2000], y[:2000], rng, rounds=r, variant=variant)) for r in (1, 400)
    )
    assert 0.44 < np.mean(stump.predict(X[2000:]) != y[2000:]) < 0.48
    assert low < np.mean(boosted.predict(X[2000:]) != y[2000:]) < high


@pytest.mark.parametrize(
    "options", [{}, {"variant": "real"}, {"criterion": "random"}, {"max_depth": 2}]
)
@pytest.mark.parametrize("seed", range(3))
def test_the_loss_is_exponential_falls_and_bounds_the_error(options, seed):
    X, y = clumps(seed, k=4)
    y %= 2
    run = record(adaboost(X, y, np.random.default_rng(seed), rounds=12, **options))
    losses = [state.loss for state in votes_of(run)]
    for loss, votes in zip(losses, run.result.staged_votes(X), strict=True):
        margins = (2 * y - 1) * (votes[1] - votes[0])
        assert loss == pytest.approx(np.exp(-margins).mean())
        assert np.mean(margins <= 0) <= loss
    assert (np.diff(losses) <= 1e-12).all()
    assert (run.result.probabilities(X).argmax(axis=1) == run.result.predict(X)).all()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("criterion", ["gini", "random"])
def test_after_reweighting_the_same_tree_would_only_guess(classes, criterion, rng):
    X, y = clumps(3, k=classes)
    steps = record(
        adaboost(X + rng.normal(0, 3, X.shape), y, rng, rounds=10, criterion=criterion)
    ).steps
    states = [step.state for step in steps if step.label == "reweight"]
    assert [s.weights @ s.wrong for s in states] == pytest.approx([1 - 1 / classes] * 10)
    assert [s.weights.sum() for s in states] == pytest.approx([1] * 10)


def test_it_stops_when_a_tree_is_perfect_or_useless(rng):
    perfect = record(adaboost([[0], [1]], [0, 1], rng))
    assert perfect.steps[-1].label == "perfect"
    assert perfect.result.predict(np.array([[-5.0], [5]])).tolist() == [0, 1]
    xor = record(adaboost([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1], rng))
    assert (xor.steps[-1].label, xor.steps[-1].state.round) == ("stuck", 1)


@pytest.mark.parametrize(
    ("X", "y", "cause"), [([[0], [1]], [1, 1], "one class"), ([[2], [2]], [0, 1], "constant")]
)
def test_bad_input_names_its_cause(X, y, cause, rng):
    with pytest.raises(BadInput, match=cause):
        fit(adaboost(X, y, rng))


@pytest.mark.parametrize("criterion", ["gini", "random"])
def test_categories_are_grouped_whatever_their_codes(criterion, rng):
    X = np.tile(np.arange(4.0), 5)[:, None]
    y = (X[:, 0] % 2).astype(int)
    model = fit(adaboost(X, y, rng, {0}, criterion=criterion))
    assert sorted(model.members[-1].tree.nodes[0].groups) == [(0, 2), (1, 3)]
    assert model.predict(X).tolist() == y.tolist()


def test_a_leaf_whose_classes_tie_says_the_first_whatever_the_rounding():
    mass = np.array([[0.3, 0.1 + 0.2, 0], [0.3, 0.3001, 0], [0, 0.3, 0.1 + 0.2]])
    assert heaviest(mass).tolist() == [0, 1, 1]


def test_one_round_by_hand():
    w, wrong = np.full(10, 0.1), np.arange(10) < 3
    alpha = vote_weight(weighted_error(w, wrong), 2)
    margins = leads(np.array([[alpha], [0]]))[wrong * 1, 0]
    Z = normaliser(w, margins)
    assert (alpha, Z) == pytest.approx((0.423649, 2 * np.sqrt(0.3 * 0.7)))
    assert reweight(w, margins, Z) == pytest.approx([1 / 6] * 3 + [1 / 14] * 7)


def test_a_real_vote_s_lead_is_half_the_smoothed_log_odds():
    no, yes = real_votes(np.array([[0.0], [0.4]]), 10)[:, 0]
    assert (yes - no, yes + no) == pytest.approx((np.log(0.45 / 0.05) / 2, 0))


@pytest.mark.filterwarnings("error")
def test_rows_whose_weight_has_all_but_vanished_can_still_be_split():
    weights = np.array([1, 1, 1e-30, 1e-30])
    search = searching(np.array([[0.0, 1, 2, 3]]), np.array([0, 1, 0, 1]), weights)
    level = Level.root(np.array([2, 3]))
    found = search.splits(level, search.terms(level, *search.summary(level)))
    assert (found.costs.item(), found.pairs.ravel().tolist()) == (0, [2, 3])
