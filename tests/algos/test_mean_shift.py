import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algos import BadInput, fit, record
from algos.mean_shift import mean_shift, merge, shift, weights
from tests.helpers import clumps


def density(at, X, h, kernel):
    u = cdist(at, X, "sqeuclidean") / h**2
    return (np.maximum(1 - u, 0) if kernel == "flat" else np.exp(-u / 2)).sum(axis=1)


@pytest.mark.parametrize("seed", range(3))
def test_flat_windows_end_on_scikit_learns_modes(reference, rng, seed):
    X, _ = clumps(seed, n=80, d=2 + seed)
    ours = fit(mean_shift(X, rng, bandwidth=2.2))
    theirs = reference("sklearn.cluster").MeanShift(bandwidth=2.2).fit(X).cluster_centers_
    assert len(ours.modes) == len(theirs)
    assert cdist(theirs, ours.windows).min(axis=1).max() < 1e-9
    # Equally heavy windows on one peak tie, and either may stand for it.
    assert cdist(theirs, ours.modes).min(axis=1).max() < 0.5


def test_gaussian_modes_are_the_peaks_of_the_density(rng):
    X = np.concatenate([rng.normal(mean, 1, (40, 1)) for mean in (0, 5, 11)])
    grid = np.arange(-4, 15, 0.001)[:, None]
    f = density(grid, X, 0.9, "gaussian")
    peaks = grid[1:-1][(f[1:-1] > f[:-2]) & (f[1:-1] > f[2:])]
    modes = fit(mean_shift(X, rng, bandwidth=0.9, kernel="gaussian")).modes
    assert np.sort(modes, axis=0) == pytest.approx(peaks, abs=0.005)


@pytest.mark.parametrize("kernel", ["flat", "gaussian"])
@pytest.mark.parametrize("seed", range(5))
def test_no_window_ever_goes_downhill(rng, kernel, seed):
    X, _ = clumps(seed, d=1 + seed)
    steps = record(mean_shift(X, rng, bandwidth=1.5, kernel=kernel)).steps
    heights = np.array([density(step.state.windows, X, 1.5, kernel) for step in steps])
    assert np.diff(heights, axis=0).min() > -1e-9
    assert heights[-1].sum() > heights[0].sum()


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_automatic_bandwidth_follows_the_units(rng, unit):
    X, _ = clumps(1)
    plain, scaled = fit(mean_shift(X, rng)), fit(mean_shift(X * unit, rng))
    assert scaled.bandwidth == pytest.approx(plain.bandwidth * unit, abs=0, rel=1e-9)
    assert scaled.labels.tolist() == plain.labels.tolist()


def test_a_remote_point_is_not_missed_by_a_sample_of_windows(rng):
    X = np.vstack([rng.normal(size=(400, 2)), [[50, 50]]])
    result = fit(mean_shift(X, rng, bandwidth=3, windows=10))
    assert len(result.starts) < 30
    assert np.bincount(result.labels).tolist() == [400, 1]


@pytest.mark.parametrize("bandwidth", [0, -1, float("nan"), float("inf")])
def test_a_bandwidth_must_be_a_positive_number(rng, bandwidth):
    with pytest.raises(BadInput, match="bandwidth must be"):
        mean_shift([[0.0]], rng, bandwidth=bandwidth)


def test_the_formulas_on_a_worked_example():
    X, c = np.array([[0.0], [1], [5]]), np.array([[0.0], [3], [5]])
    w = weights((c - X.T) ** 2, 1, "flat")
    assert w.tolist() == [[1, 1, 0], [0, 0, 0], [0, 0, 1]]
    assert shift(c, X, w).tolist() == [[0.5], [3], [5]]
    assert weights(np.array([0.0, 8]), 2, "gaussian") == pytest.approx([1, 1 / np.e])
    assert merge(X, np.array([2.0, 3, 1]), 1).tolist() == [[1], [5]]
