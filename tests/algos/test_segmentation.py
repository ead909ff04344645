from itertools import pairwise

import numpy as np
import pytest
from scipy import ndimage

from algos import BadInput, fit
from algos.parts.clusters.pixels import COMPACTNESS, pieces, slic, to_lab
from algos.segmentation import FLOOR, features, segment


def patchwork(seed, noise=12):
    """A 24 × 36 photo of three noisy upright stripes, and each pixel's stripe."""
    stripe = np.tile(np.digitize(np.arange(36), [10, 27]), (24, 1))
    colours = np.array([(200, 60, 60), (60, 170, 80), (70, 80, 200)])
    photo = colours[stripe] + np.random.default_rng(seed).normal(0, noise, (24, 36, 3))
    return np.clip(photo, 0, 255), stripe.ravel()


def test_lab_has_the_published_values():
    rgb = np.array([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)], float)
    lab = [(53.24, 80.09, 67.2), (87.73, -86.18, 83.18), (32.3, 79.19, -107.86), (100, 0, 0)]
    assert to_lab(rgb) == pytest.approx(np.array([*lab, (0, 0, 0)]), abs=0.02)


def test_position_is_scaled_by_the_longer_side():
    X = features(np.zeros((2, 10, 3)), "rgb", 2)
    assert X[13, 3:] == pytest.approx([2 * 255 * 0.3, 2 * 255 * 0.1])


@pytest.mark.parametrize("options", [{}, {"space": "lab", "position": 1.0}, {"superpixels": 60}])
def test_kmeans_agrees_with_scikit_learn_from_the_same_start(options, reference, rng):
    steps = list(segment(patchwork(0, 40)[0], rng, k=5, tolerance=0, **options))
    start, result = next(state for label, state in steps if label == "start"), steps[-1][1]
    model = reference("sklearn.cluster").KMeans(5, init=start.centres, n_init=1, tol=0).fit(start.X)
    assert result.labels.tolist() == model.labels_.tolist()
    assert result.objective == pytest.approx(model.inertia_, rel=1e-9)


def test_em_agrees_with_scikit_learn_from_the_same_start(reference, rng):
    steps = list(segment(patchwork(0, 40)[0], rng, method="em", k=3, tolerance=0, max_rounds=8))
    (weights, means, covariances), result = steps[1][1].mixture, steps[-1][1]
    start = {"weights_init": weights, "means_init": means}
    model = reference("sklearn.mixture").GaussianMixture(
        3, precisions_init=np.linalg.inv(covariances), max_iter=8, tol=0, reg_covar=0, **start
    )
    with pytest.warns(UserWarning, match="converge"):
        model.fit(result.X)
    assert np.linalg.eigvalsh(model.covariances_).min() > FLOOR * result.X.var(axis=0).max()
    assert result.objective == pytest.approx(model.score(result.X) * len(result.X), rel=1e-9)
    assert result.labels.tolist() == model.predict(result.X).tolist()


def test_mean_shift_finds_scikit_learns_modes(reference, rng):
    photo, stripe = patchwork(0)
    result = fit(segment(photo, rng, method="mean-shift", bandwidth=20.0))
    model = reference("sklearn.cluster").MeanShift(bandwidth=51, seeds=result.X[::20]).fit(result.X)
    theirs = model.cluster_centers_
    assert np.sort(result.centres, axis=0) == pytest.approx(np.sort(theirs, axis=0), abs=0.2)
    assert len(set(zip(stripe.tolist(), result.labels.tolist(), strict=True))) == 3


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("method", "sign"), [("kmeans", 1), ("em", -1)])
def test_the_objective_never_worsens(seed, method, sign):
    options = {"k": 2 + seed, "position": seed / 2, "space": ("rgb", "lab")[seed % 2]}
    steps = segment(patchwork(seed, 40)[0], np.random.default_rng(seed), method=method, **options)
    values = [sign * state.objective for _, state in steps if state.objective is not None]
    assert all(b <= a + 1e-9 * abs(a) for a, b in pairwise(values))


def test_each_slic_round_follows_the_formula_shown():
    photo, _ = patchwork(1, 40)
    lab = to_lab(photo)
    rounds = [slic(photo, 24, t, connected=False).ravel() for t in range(4)]  # cells 6 pixels wide
    X = np.array([[*lab[y, x], *np.array([x, y]) * COMPACTNESS / 6] for y, x in np.ndindex(24, 36)])
    assert pieces(rounds[0].reshape(24, 36)) == 24
    for before, after in pairwise(rounds):
        used = np.unique(before)
        gaps = X[:, None] - [X[before == j].mean(axis=0) for j in used]
        near = np.abs(gaps[..., 3:]).max(axis=2) <= 2 * COMPACTNESS
        nearest = used[np.where(near, (gaps**2).sum(axis=2), np.inf).argmin(axis=1)]
        assert np.mean(after == nearest) > 0.98  # the reach is rounded to whole pixels


def test_superpixels_keep_to_the_edges_and_end_in_one_piece_each(rng):
    photo, stripe = patchwork(1)
    result = fit(segment(photo, rng, k=3, superpixels=24))
    assert pieces(result.point.reshape(24, 36)) == len(result.X)
    tiles = slic(photo, 24, 4, connected=False).ravel()
    assert len(set(zip(tiles.tolist(), stripe.tolist(), strict=True))) == len(set(tiles.tolist()))


def test_pieces_agree_with_scipy(rng):
    labels = rng.integers(3, size=(20, 31))
    assert pieces(labels) == sum(ndimage.label(labels == j)[1] for j in range(3))


@pytest.mark.parametrize("photo", [np.zeros((4, 4)), np.full((4, 4, 3), 256), np.zeros((0, 4, 3))])
def test_anything_but_a_photo_is_refused(photo, rng):
    with pytest.raises(BadInput, match="A photo must be"):
        fit(segment(photo, rng))
