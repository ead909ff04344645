import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algos import fit
from algos.similarity import similarity


@pytest.mark.parametrize(
    ("measure", "theirs", "options"),
    [
        *(("minkowski", "minkowski", {"p": p}) for p in (0.5, 1, 2, 3)),
        *((name, name, {}) for name in ("cosine", "correlation", "mahalanobis", "jaccard")),
        ("matching", "hamming", {}),
    ],
)
def test_distances_are_scipys(measure, theirs, options, rng):
    X = rng.integers(0, 4, (40, 6)).astype(float)
    wanted = cdist(X > 0, X > 0, theirs) if measure == "jaccard" else cdist(X, X, theirs, **options)
    if measure == "mahalanobis":
        wanted = cdist(X, X, theirs, VI=np.linalg.inv(np.cov(X.T)))
    found = fit(similarity(X, measure=measure, first=3, **options))
    assert found.distances == pytest.approx(wanted[2], abs=1e-9)


def test_gower_by_hand():
    found = fit(similarity([[0, 10, 2], [1, 30, 2], [2, 50, 0]], [0, 2], measure="gower"))
    assert found.distances == pytest.approx([0, (1 + 0.5 + 0) / 3, 1])


@pytest.mark.parametrize("seed", range(5))
def test_mahalanobis_ignores_any_change_of_axes(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(30, 3))
    here, there = (
        fit(similarity(Z, measure="mahalanobis")) for Z in (X, X @ rng.normal(size=(3, 3)))
    )
    assert here.distances == pytest.approx(there.distances, abs=1e-6)
