from itertools import product

import numpy as np
import pytest
from scipy.stats import norm

from algos import BadInput, fit, record
from algos.hmm import Estimate, baum_welch, hmm, trace_back, viterbi
from algos.parts.clusters.emissions import Chain, log_densities
from algos.parts.clusters.gaussians import Mixture
from tests.helpers import classic


def every_path(x, chain):
    """All kⁿ paths, and the probability of each together with the values."""
    paths = np.array(list(product(range(len(chain.initial)), repeat=len(x))))
    means, spreads = chain.emissions.means[:, 0], np.sqrt(chain.emissions.covariances[:, 0, 0])
    moving = chain.transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    emitting = norm.pdf(x, means[paths], spreads[paths]).prod(axis=1)
    return paths, chain.initial[paths[:, 0]] * moving * emitting


@pytest.mark.parametrize(("k", "n"), [(2, 10), (3, 7), (4, 5)])
@pytest.mark.parametrize("seed", range(3))
def test_a_round_and_the_best_path_agree_with_listing_every_path(k, n, seed):
    rng = np.random.default_rng(seed)
    normals = Mixture(np.full(k, 1 / k), rng.normal(size=(k, 1)), rng.uniform(0.5, 2, (k, 1, 1)))
    chain = Chain(rng.dirichlet(np.ones(k)), rng.dirichlet(np.ones(k), k), normals)
    x = rng.normal(size=n)
    paths, p = every_path(x, chain)
    visits = paths[..., None] == np.arange(k)
    gamma = np.einsum("p,ptj->tj", p / p.sum(), visits)
    moves = np.einsum("p,pti,ptj->ij", p / p.sum(), visits[:, :-1], visits[:, 1:])
    means = x @ gamma / gamma.sum(axis=0)
    variances = (gamma * (x[:, None] - means) ** 2).sum(axis=0) / gamma.sum(axis=0)
    early, q = every_path(x[:3], chain)

    steps = record(baum_welch(x, Estimate(np.arange(n), chain, np.zeros(k, bool), 0), 0, 1)).steps
    forward, backward, refit = (step.state for step in steps[:3])
    assert forward.log_likelihood == pytest.approx(np.log(p.sum()), rel=1e-9)
    assert forward.alpha[2] == pytest.approx(np.bincount(early[:, 2], q) / q.sum(), rel=1e-9)
    assert backward.posteriors == pytest.approx(gamma, rel=1e-9)
    assert refit.chain.initial == pytest.approx(gamma[0], rel=1e-9)
    assert refit.chain.transitions == pytest.approx(moves / moves.sum(axis=1)[:, None], rel=1e-9)
    assert refit.chain.emissions.means.ravel() == pytest.approx(means, rel=1e-9)
    assert refit.chain.emissions.covariances.ravel() == pytest.approx(variances, rel=1e-9)
    delta = viterbi(chain.initial, chain.transitions, log_densities(x, chain))
    assert delta[-1].max() == pytest.approx(np.log(p.max()), rel=1e-9)
    assert trace_back(delta, chain.transitions).tolist() == paths[p.argmax()].tolist()


@pytest.mark.parametrize("seed", range(4))
def test_it_starts_at_the_mixtures_likelihood_and_never_falls(seed):
    rng = np.random.default_rng(seed)
    x = np.append(rng.normal(size=80).cumsum(), 1e4 if seed else 0)
    values = [step.state.log_likelihood for step in record(hmm(x, rng, k=3)).steps]
    assert values[1] == pytest.approx(values[0])
    assert (np.diff(values) >= -1e-7).all()
    assert values[-1] > values[0] + 5


def test_the_start_is_scikit_learns_mixture(reference, rng):
    x = classic("faithful")[0][:, 1]
    theirs = (
        reference("sklearn.mixture").GaussianMixture(2, tol=1e-9, random_state=0).fit(x[:, None])
    )
    start = record(hmm(x, rng)).steps[0].state
    assert start.log_likelihood == pytest.approx(len(x) * theirs.score(x[:, None]), abs=1e-3)


def test_a_long_sequence_gives_back_the_chain_that_made_it(rng):
    states = (rng.random(2000) < 0.05).cumsum() % 2
    result = fit(hmm(2 * states + rng.normal(size=2000), rng))
    assert result.chain.transitions.diagonal() == pytest.approx([0.95, 0.95], abs=0.02)
    assert (result.path == states).mean() > 0.95


def test_it_needs_a_sequence(rng):
    for values in ([1.0], [[1, 2], [3, 4]]):
        with pytest.raises(BadInput, match="one column"):
            fit(hmm(values, rng))
