import numpy as np
import pytest

from algos.parts.evaluation.metrics import adjusted_rand
from algos.parts.evaluation.prepare import binned, cut_points, learn
from algos.parts.evaluation.sampling import train_test_split


@pytest.mark.parametrize("scale", ["standard", "minmax"])
def test_filling_and_scaling_agree_with_scikit_learn(scale, reference, rng):
    raw = np.where(rng.random((60, 3)) < 0.2, np.nan, rng.normal(5, 3, (60, 3)))
    scalers = reference("sklearn.preprocessing")
    theirs = reference("sklearn.pipeline").make_pipeline(
        reference("sklearn.impute").SimpleImputer(strategy="median"),
        scalers.StandardScaler() if scale == "standard" else scalers.MinMaxScaler(),
    )
    assert learn(raw[:40], [False] * 3, scale).apply(raw) == pytest.approx(
        theirs.fit(raw[:40]).transform(raw)
    )


def test_categories_are_filled_with_the_commonest_and_an_unseen_one_is_all_zeros():
    how = learn(np.array([[0.0], [2], [2]]), [True])
    assert how.apply(np.array([[0], [np.nan], [1]])).tolist() == [[1, 0], [0, 1], [0, 0]]


def test_bins():
    values = np.array([1.0, 2, 3, 4, 5, 100])
    assert binned(values, cut_points(values, 2, "frequency")).tolist() == [0, 0, 0, 1, 1, 1]
    assert binned(values, cut_points(values, 2, "width")).tolist() == [0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize("seed", range(10))
def test_the_split_is_seeded_and_stratified(seed):
    rng = np.random.default_rng(seed)
    y = np.append(rng.choice(3, 199, p=[0.7, 0.2, 0.1]), 3)
    train, again, other = (
        train_test_split(y, 0.3, np.random.default_rng(s)) for s in (seed, seed, 99)
    )
    assert train.sum() == 140
    assert (np.abs(np.bincount(y[train]) - 0.7 * np.bincount(y)) <= 1).all()
    assert train[-1]  # a class of one is trained on
    assert train.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_adjusted_rand_agrees_with_scikit_learn(seed, reference):
    a, noise = np.random.default_rng(seed).integers(4, size=(2, 90))
    b = np.where(noise > seed, a, noise)
    assert adjusted_rand(a, b) == pytest.approx(
        reference("sklearn.metrics").adjusted_rand_score(a, b)
    )


@pytest.mark.parametrize("order", "CF")
def test_constant_and_empty_columns_give_no_feature_and_the_rows_are_left_alone(order):
    rows = [[7, np.nan, 1, 4], [7, np.nan, np.nan, 2], [np.nan, np.nan, 4, 9]]
    raw = np.array(rows, order=order)
    assert learn(raw, [False] * 4).apply(raw).tolist() == [[1, 4], [2.5, 2], [4, 9]]
    assert np.array_equal(raw, rows, equal_nan=True)
