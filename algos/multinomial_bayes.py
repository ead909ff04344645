"""Naive Bayes for texts: each class draws its words, one by one, from a bag of its own."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import checked
from algos.core.steps import Steps
from algos.naive_bayes import Smoothing, priors
from algos.parts.linear.posteriors import Scored, softmax

PSEUDOCODE = """
count the classes: these are the priors     # prior
count every word within each class          # count
for a new text, start from each prior       # begin
  multiply by each of its words' factors    # multiply?
divide by the products' sum; the most wins  # normalise
"""
ONE_BY_ONE = 12  # words; the rest of a long text is taken in one step
IMPOSSIBLE = 1e-300  # in place of a probability of 0, whose logarithm could not be multiplied


@dataclass(frozen=True)
class WordBags(Scored):
    sizes: Ints  # (K,)
    counts: Floats  # (K, words)
    log_p: Floats  # (K, words)

    def scores(self, X: Floats) -> Floats:
        log_prior: Floats = np.log(priors(self.sizes).clip(IMPOSSIBLE))
        return log_prior[:, None] + self.log_p @ X.T


class Reading(NamedTuple):
    words: tuple[int, ...] = ()  # of the new text, that are multiplied in
    log_product: Floats | None = None  # (K,)
    posterior: Floats | None = None  # (K,)


@checked
def multinomial_bayes(
    X: ArrayLike, y: ArrayLike, case: Floats | None = None, *, smoothing: Smoothing = 1.0
) -> Steps[Reading, WordBags]:
    """Learn classes y (n,) from counts X (n, words), then read the `case` (words,), if any."""
    X = as_rows(X)
    y = as_classes(y, len(X))
    if X.min() < 0:
        raise BadInput("Counts of words cannot be negative.")
    n_c = np.bincount(y)
    prior = priors(n_c)
    yield "prior", Reading()

    n_cw = np.eye(len(n_c))[:, y] @ X
    model = WordBags(n_c, n_cw, np.log(word_shares(n_cw, smoothing).clip(IMPOSSIBLE)))
    yield "count", Reading()
    if case is None:
        return model

    now = Reading((), np.log(prior.clip(IMPOSSIBLE)))
    yield "begin", now

    log_product, held = np.log(prior.clip(IMPOSSIBLE)), np.flatnonzero(case).tolist()
    for read, w in enumerate(held, 1):
        log_product = log_product + case[w] * model.log_p[:, w]
        now = Reading(tuple(held[:read]), log_product)
        if read < ONE_BY_ONE or read == len(held):
            yield "multiply", now

    yield "normalise", now._replace(posterior=softmax(log_product))
    return model


def word_shares(n_cw: Floats, a: float) -> Floats:
    """P(word | class), with a added to every count. n_cw (K, words) -> (K, words)"""
    totals = n_cw.sum(axis=1, keepdims=True) + a * n_cw.shape[1]
    return (n_cw + a) / np.where(totals > 0, totals, 1)
