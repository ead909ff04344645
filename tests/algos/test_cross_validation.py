import numpy as np
import pytest

from algos import fit
from algos.cross_validation import cross_validate, pooled
from algos.knn import knn
from algos.least_squares import least_squares
from algos.parts.evaluation.folds import deal
from algos.parts.evaluation.pipeline import Pipeline
from tests.helpers import classic, clumps


def rng(seed=0):
    return np.random.default_rng(seed)


@pytest.mark.parametrize("method", ["holdout", "folds", "stratified"])
def test_fold_errors_equal_scikit_learns_with_preparation_inside_the_folds(reference, method):
    X, y = classic("wine")
    X = np.where(rng().random((178, 13)) < 0.1, np.nan, X[:, :13])
    ours = Pipeline(knn, {"k": 1}, (False,) * 13, 3, "standard")
    result = fit(cross_validate(ours, X, y, rng(), method=method))
    theirs = reference("sklearn.pipeline").make_pipeline(
        reference("sklearn.impute").SimpleImputer(strategy="median"),
        reference("sklearn.preprocessing").StandardScaler(),
        reference("sklearn.neighbors").KNeighborsClassifier(1),
    )
    selection = reference("sklearn.model_selection")
    scores = selection.cross_val_score(theirs, X, y, cv=selection.PredefinedSplit(result.deals[0]))
    expected = 1 - scores[: 1 if method == "holdout" else 5]
    assert [trial.error for trial in result.trials] == pytest.approx(expected, abs=1e-12)


def test_leave_one_out_equals_the_closed_form_for_least_squares():
    X, _ = clumps(1, 40, 3)
    y = X @ [1, -2, 0.5] + rng().normal(size=40)
    line = Pipeline(least_squares, {}, (False,) * 3)
    result = fit(cross_validate(line, X, y, rng(), method="leave-one-out"))
    design = np.column_stack([np.ones(40), X])
    hat = design @ np.linalg.pinv(design)
    assert result.estimates == pytest.approx([np.mean(((y - hat @ y) / (1 - np.diag(hat))) ** 2)])


@pytest.mark.parametrize("seed", range(10))
def test_stratified_folds_share_out_every_class(seed):
    y = rng(seed).choice(3, 47 + seed, p=[0.7, 0.2, 0.1])
    fold = deal(len(y), 2 + seed, rng(seed), y)
    for rows in (y >= 0, y == 0, y == 1, y == 2):
        assert np.ptp(np.bincount(fold[rows], minlength=2 + seed)) <= 1


def test_neither_a_held_out_row_nor_a_test_row_shapes_a_fit():
    X, y = clumps(2)
    model = Pipeline(knn, {}, (False,) * 2, 3, "standard")
    first = fit(cross_validate(model, X, y, rng(), (X, y)))
    moved = X.copy()
    moved[np.flatnonzero(first.deals[0] == 0)[0], 0] = 1e6
    second = fit(cross_validate(model, moved, y, rng(), (X + 50, y)))
    same = (moved == X).all(axis=1)
    assert (first.trials[0].predicted == second.trials[0].predicted)[same].all()
    assert (first.trials[1].predicted != second.trials[1].predicted)[same].any()


@pytest.mark.parametrize("present", [[1], [0, 2]])
def test_a_fold_that_lacks_classes_keeps_their_numbers(present):
    X, y = clumps(3)
    rows = np.isin(y, present)
    model = fit(Pipeline(knn, {"k": 1}, (False,) * 2, 3)(X[rows], y[rows], rng()))
    assert (model.predict(X[rows]) == y[rows]).all()
    assert (model.probabilities(X[rows]) == np.eye(3)[y[rows]]).all()


def test_a_larger_fold_counts_for_more():
    assert pooled(np.array([1 / 3, 1.0]), np.array([3, 2])) == pytest.approx(3 / 5)
