import numpy as np
import pytest

from algos import fit
from algos.parts.numbers.projection import principal_plane
from algos.pca import deflate, pca, turn
from tests.helpers import classic


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_it_agrees_with_scikit_learn_and_the_principal_plane(reference, rng, name):
    X = classic(name)[0]
    ours = fit(pca(X, rng, components=3))
    theirs = reference("sklearn.decomposition").PCA(len(ours.axes), svd_solver="full").fit(X)
    assert ours.variances == pytest.approx(theirs.explained_variance_, rel=1e-9)
    assert ours.axes == pytest.approx(theirs.components_, abs=1e-8)
    assert ours.scores(X) == pytest.approx(theirs.transform(X)[:, :3], abs=1e-6)
    assert ours.axes[:2] == pytest.approx(principal_plane(X)[0], abs=1e-8)


@pytest.mark.parametrize("seed", range(10))
def test_turning_gains_variance_and_the_error_is_the_variance_left_out(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 5)) @ rng.normal(size=(5, 5))
    before = 0
    for label, state in pca(X, rng, components=1 + seed % 4):
        if label in ("guess", "turn", "found"):
            assert state.variance == pytest.approx((X @ state.v).var(ddof=1))
            assert label == "guess" or state.variance >= before * (1 - 1e-12)
            before = state.variance
    assert state.error == pytest.approx(39 * state.variances[state.kept :].sum())


@pytest.mark.parametrize(
    "X",
    [
        np.outer(np.arange(9), [1, 2, 3, 4]),
        np.random.default_rng(0).normal(size=(3, 30)),
        np.vstack([np.eye(3), -np.eye(3)]),
        np.vstack([np.eye(2), -np.eye(2)]) * [1, 1.0001],
    ],
    ids=["a line", "fewer rows than features", "tied", "nearly tied"],
)
def test_degenerate_data_still_gets_perpendicular_axes(rng, X):
    result = fit(pca(X, rng, components=6))
    exact = np.linalg.eigvalsh(np.cov(X.T))[::-1][: len(result.axes)]
    assert result.axes @ result.axes.T == pytest.approx(np.eye(len(result.axes)), abs=1e-9)
    assert result.variances == pytest.approx(exact, abs=1e-9)
    assert result.reconstructed(X) == pytest.approx(X, abs=1e-9)


@pytest.mark.parametrize("unit", [1, 1e-180, 1e180])
def test_a_turn_and_a_deflation_by_hand(unit):
    C = unit * np.array([[4.0, 3], [3, 4]])
    assert turn(C, np.array([1.0, 0])) == pytest.approx([0.8, 0.6])
    rest = deflate(C, 7 * unit, np.full(2, 0.5**0.5))
    assert rest / unit == pytest.approx(np.array([[0.5, -0.5], [-0.5, 0.5]]))
