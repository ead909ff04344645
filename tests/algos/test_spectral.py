import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian

from algos import fit
from algos.spectral import spectral
from tests.helpers import clumps


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize(("seed", "n"), list(enumerate([90, 150, 400, 700])))
def test_eigenvalues_and_clusters_are_the_references(seed, n, rng, reference):
    X, _ = clumps(seed, n)
    A = reference("sklearn.neighbors").kneighbors_graph(X, 10).toarray()
    found, W = fit(spectral(X, rng, k=3)), (A + A.T) / 2
    wanted = np.linalg.eigvalsh(laplacian(W, normed=True))[:8]
    assert found.eigenvalues == pytest.approx(wanted, abs=1e-9)
    assert found.pieces == (wanted < 1e-9).sum()
    theirs = reference("sklearn.cluster").spectral_clustering(W, n_clusters=3, random_state=0)
    assert reference("sklearn.metrics").adjusted_rand_score(theirs, found.labels) > 0.98
