import numpy as np
import pytest
from scipy.spatial.distance import cdist, squareform

from algos import fit
from algos.tsne import closeness, conditional, divergence, gradient, joint, tsne
from tests.helpers import clumps


@pytest.mark.parametrize(("seed", "perplexity"), list(enumerate([2, 10, 30])))
def test_probabilities_gradient_and_fit_are_scikit_learns(seed, perplexity, rng, reference):
    theirs, (X, _) = reference("sklearn.manifold._t_sne"), clumps(seed, 80, 5)
    D2, found = cdist(X, X, "sqeuclidean"), fit(tsne(X, rng, perplexity=perplexity))
    p = conditional(D2, found.sigmas)
    assert np.exp(-(p * np.log(p + 1e-300)).sum(axis=1)) == pytest.approx(perplexity, 1e-5)
    P, Y = joint(p), rng.normal(size=(80, 2))
    assert squareform(P) == pytest.approx(theirs._joint_probabilities(D2, perplexity, 0), abs=1e-6)
    kl, slope = theirs._kl_divergence(Y.ravel(), squareform(P), 1, 80, 2)
    assert divergence(P, closeness(Y)) == pytest.approx(kl)
    assert gradient(P, closeness(Y), Y).ravel() == pytest.approx(slope)
    best = theirs.TSNE(perplexity=perplexity, method="exact", random_state=0).fit(X).kl_divergence_
    assert found.kl < 1.3 * best + 0.03
