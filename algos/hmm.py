"""A hidden Markov model with normal emissions: Baum–Welch, then Viterbi.

It starts as the fitted mixture, whose state does not depend on the one before. Whatever
likelihood it gains from there comes from the order of the values.
"""

from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.params import Switch, Whole, checked, evenly
from algos.core.steps import Steps, fit
from algos.em import MaxRounds, Tolerance, em, log_joint, responsibilities
from algos.parts.clusters.emissions import Chain, as_normals, as_sequence, densities, log_densities
from algos.parts.clusters.gaussians import Mixture, unless_empty, widened

PSEUDOCODE = """
fit a mixture, which ignores the order         # start
repeat
  forward: state given the values so far       # forward
  backward: state given all the values         # backward
  refit transitions, means and variances       # refit
until the likelihood stops rising              # converged limit
Viterbi: trace the likeliest path              # viterbi
"""

States = Annotated[int, Whole("States, k", "How many hidden states.", 1, 8, evenly(1, 6))]
Shuffle = Annotated[
    bool, Switch("Shuffle the rows", "The same values in a random order, to see what order adds.")
]
FLOOR = 1e-6  # no state's variance may be below this share of the data's
RARE = 1e-12  # nor any probability below this, so that no value is ever impossible


class Estimate(NamedTuple):
    order: Ints  # (n,): the row at each time
    chain: Chain
    floored: Mask  # (k,): the states held at the variance floor
    log_likelihood: float
    alpha: Floats | None = None  # (n, k): P(state | the values up to now)
    posteriors: Floats | None = None  # (n, k): P(state | all values); at first, its own value
    moves: Floats | None = None  # (k, k): the expected number of each transition
    path: Ints | None = None  # (n,)
    round: int = 0
    converged: bool = False


@checked
def hmm(
    values: ArrayLike,
    rng: Generator,
    *,
    k: States = 2,
    shuffle: Shuffle = False,
    tolerance: Tolerance = 1e-4,
    max_rounds: MaxRounds = 50,
) -> Steps[Estimate, Estimate]:
    """Fit k states, numbered by their starting means, to a sequence of values (n,)."""
    X = as_sequence(values)
    mixed = fit(em(X, rng, k=k, floor=FLOOR))
    order = rng.permutation(len(X)) if shuffle else np.arange(len(X))
    x = X[order, 0]
    rising = mixed.mixture.means[:, 0].argsort()
    normals = Mixture(*(part[rising] for part in mixed.mixture))
    pi = np.maximum(normals.weights, RARE)
    a = np.tile(pi, (k, 1))  # every row is π
    chain, floored = Chain(pi, a, normals), mixed.floored[rising]
    state = Estimate(order, chain, floored, mixed.log_likelihood)
    log_p = log_joint(normals.weights, log_densities(x, chain).T)
    yield "start", state._replace(posteriors=responsibilities(log_p).T)

    state = yield from baum_welch(x, state, tolerance, max_rounds)
    pi, a, _ = state.chain
    delta = viterbi(pi, a, log_densities(x, state.chain))
    state = state._replace(path=trace_back(delta, a))
    yield "viterbi", state
    return state


def baum_welch(
    x: Floats, state: Estimate, tolerance: float, max_rounds: int
) -> Steps[Estimate, Estimate]:
    """Refit the chain in `state` to the sequence x (n,) until its likelihood stops rising."""
    order, chain, floored = state.order, state.chain, state.floored
    least, before = FLOOR * x.var(keepdims=True), -np.inf
    for t in count(1):
        pi, a, normals = chain
        b, log_scale = densities(x, chain)  # (n, k)
        alpha, c = forward(pi, a, b)
        ell = log_likelihood(c) + log_scale
        now = Estimate(order, chain, floored, ell, alpha, round=t)
        settled = ell - before <= tolerance * len(x)
        if not settled and t <= max_rounds:
            yield "forward", now

        beta = backward(a, b, c)
        gamma = alpha * beta
        now = now._replace(posteriors=gamma)
        if settled or t > max_rounds:
            break
        yield "backward", now

        moves = expected_moves(alpha, beta, a, b, c)
        pi = np.maximum(gamma[0], RARE)
        a = np.maximum(refit_transitions(moves), RARE)
        fitted = as_normals(gamma, *refit_emissions(x, gamma))
        fitted = unless_empty(gamma.T, fitted, normals)
        normals, floored = widened(fitted, least)
        chain, before = Chain(pi, a, normals), ell
        ell = score(x, chain)  # by a forward pass
        now = Estimate(order, chain, floored, ell, None, gamma, moves)
        yield "refit", now._replace(round=t)

    moves = expected_moves(alpha, beta, a, b, c)
    now = now._replace(moves=moves, converged=settled)
    if settled:
        yield "converged", now
    else:
        yield "limit", now
    return now


def forward(pi: Floats, a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """α, and the sum c by which each of its rows was divided, so that none underflows.

    pi (k,), transitions a (k, k), densities b (n, k) -> α (n, k), c (n,)
    """
    alpha, c = np.empty(b.shape), np.empty(len(b))
    prior = pi
    for t in range(len(b)):
        c[t] = prior.dot(b[t])  # so that α adds up to 1
        alpha[t] = b[t] * prior / c[t]
        prior = alpha[t].dot(a)  # Σᵢ α(i) a(i, j)
    return alpha, c


def log_likelihood(c: Floats) -> float:
    """ℓ, from the forward pass's c (n,)."""
    return float(np.log(c).sum())  # c is P(value | earlier ones)


def backward(a: Floats, b: Floats, c: Floats) -> Floats:
    """β, scaled so that each row of α β adds up to 1. a (k, k), b (n, k), c (n,) -> (n, k)"""
    beta = np.ones(b.shape)
    b = b / c[:, None]  # scaled as α was
    for t in reversed(range(len(b) - 1)):
        beta[t] = a.dot(b[t + 1] * beta[t + 1])
    return beta


def expected_moves(alpha: Floats, beta: Floats, a: Floats, b: Floats, c: Floats) -> Floats:
    """ξ summed over time. alpha, beta and b (n, k), a (k, k), c (n,) -> (k, k)"""
    ahead = b[1:] * beta[1:] / c[1:, None]
    return a * (alpha[:-1].T @ ahead)  # Σₜ ξ(i, j)


def refit_transitions(moves: Floats) -> Floats:
    """Expected moves over expected departures. (k, k) -> (k, k)"""
    departures: Floats = moves.sum(axis=1)  # Σₜ γ(i), t < n
    return moves / departures[:, None]


@np.errstate(invalid="ignore")  # a state that is never visited gets 0 / 0
def refit_emissions(x: Floats, gamma: Floats) -> tuple[Floats, Floats]:
    """Each state's weighted mean and variance. x (n,), gamma (n, k) -> (k,), (k,)"""
    visits = gamma.sum(axis=0)
    mu = x @ gamma / visits
    variance = (gamma * (x[:, None] - mu) ** 2).sum(axis=0) / visits
    return mu, variance


def viterbi(pi: Floats, a: Floats, log_b: Floats) -> Floats:
    """δ: ln P of the best path to each state. pi (k,), a (k, k), log_b (n, k) -> (n, k)"""
    delta, log_a = np.empty(log_b.shape), np.log(a)
    delta[0] = np.log(pi) + log_b[0]
    for t in range(1, len(log_b)):
        ways_in = delta[t - 1][:, None] + log_a  # from i to j
        delta[t] = ways_in.max(axis=0) + log_b[t]
    return delta


def trace_back(delta: Floats, a: Floats) -> Ints:
    """The likeliest path, from its end. delta (n, k), a (k, k) -> (n,)"""
    path, log_a = np.empty(len(delta), int), np.log(a)
    path[-1] = delta[-1].argmax()
    for t in reversed(range(len(delta) - 1)):
        path[t] = (delta[t] + log_a[:, path[t + 1]]).argmax()
    return path


def score(x: Floats, chain: Chain) -> float:
    """The log-likelihood of the sequence x (n,)."""
    b, log_scale = densities(x, chain)
    _, c = forward(chain.initial, chain.transitions, b)
    return log_likelihood(c) + log_scale
