import numpy as np
import pytest

from algos import fit, record
from algos.lda import discriminants, fisher_axes, lda
from tests.helpers import classic, clumps
from tests.spam_split import accuracies


@pytest.mark.parametrize(("k", "d"), [(2, 1), (3, 2), (5, 6)])
def test_agrees_with_scikit_learn(reference, k, d):
    X, y = clumps(k, d=d, k=k)
    ours = fit(lda(X, y))
    analysis = reference("sklearn.discriminant_analysis").LinearDiscriminantAnalysis
    theirs = analysis(solver="eigen").fit(X, y)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()
    assert ours.ratios / ours.ratios.sum() == pytest.approx(theirs.explained_variance_ratio_)
    # That solver pools over n, not n − K; with equal priors the log-odds differ by that factor.
    scores, odds = ours.scores(X), theirs.decision_function(X).reshape(len(X), -1).T
    odds = odds if k == 2 else odds[1:] - odds[0]
    assert scores[1:] - scores[0] == pytest.approx(odds * (len(y) - k) / len(y))


def test_iris():
    X, y = classic("iris")
    model = fit(lda(X, y))
    assert (np.flatnonzero(model.predict(X) != y) + 1).tolist() == [71, 84, 134]
    assert model.ratios / model.ratios.sum() == pytest.approx([0.9912, 0.0088], abs=5e-5)


@pytest.mark.parametrize("seed", range(5))
def test_no_direction_parts_the_means_better_and_units_do_not_matter(seed):
    X, y = clumps(seed, n=100, d=3)
    run, rng = record(lda(X, y)), np.random.default_rng(seed)
    means, _, pooled = run.steps[-1].state
    between = np.cov(means[y].T, bias=True)
    tried = np.vstack([run.result.directions[0], rng.normal(size=(500, 3))])
    ratios = ((tried @ between) * tried).sum(axis=1) / ((tried @ pooled) * tried).sum(axis=1)
    assert ratios.argmax() == 0
    assert ratios[0] == pytest.approx(run.result.ratios[0])
    moved = X @ rng.normal(size=(3, 3)) * [1e-6, 1, 1e6] + [0, 1e5, 0]
    assert fit(lda(moved, y)).probabilities(moved) == pytest.approx(
        run.result.probabilities(X), abs=1e-6
    )


def test_singular_covariances():
    X, y = clumps(0)
    twice = fit(lda(np.tile(X, 2), y))
    assert twice.flat == 2
    assert twice.probabilities(np.tile(X, 2)) == pytest.approx(
        fit(lda(X, y)).probabilities(X), abs=1e-6
    )
    told = np.column_stack([np.random.default_rng(0).normal(size=len(y)), y])
    assert fit(lda(told, y)).predict(told).tolist() == y.tolist()


def test_equal_priors_put_the_boundary_halfway():
    X, y = np.array([[0.0], [1], [2], [3], [4], [5], [7]]), np.array([0, 0, 0, 0, 0, 1, 1])
    halfway = np.array([[4.0]])
    assert fit(lda(X, y, priors="equal")).probabilities(halfway)[0] == pytest.approx([0.5, 0.5])
    assert fit(lda(X, y)).probabilities(halfway)[0] == pytest.approx([5 / 7, 2 / 7])


def test_spambase(reference, outside_data):
    analysis = reference("sklearn.discriminant_analysis").LinearDiscriminantAnalysis
    ours, theirs = accuracies(outside_data, lambda X, y: fit(lda(X, y)), analysis(), scaled=False)
    assert abs(ours - theirs) < 0.01


def test_axis_and_scores_of_two_classes_by_hand():
    mu, halves, W = np.array([[-2.0, -1], [2, 1]]), np.array([0.5, 0.5]), np.diag([0.5, 1])
    axes, ratios = fisher_axes(mu, halves, W)
    assert abs(axes[0]) == pytest.approx(np.array([0.5, 1]) / np.sqrt(2))
    assert ratios == pytest.approx([2, 0])
    weights, intercepts = discriminants(mu, halves, W)
    assert weights.tolist() == [[-0.5, -1], [0.5, 1]]
    assert intercepts == pytest.approx([np.log(0.5) - 1] * 2)
