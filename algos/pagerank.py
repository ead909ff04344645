"""PageRank, the share of time that a random surfer spends on each node; and Kleinberg's HITS."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from scipy import sparse

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput
from algos.core.params import Choice, Real, Switch, Whole, checked
from algos.core.steps import Steps
from algos.parts.numbers.entries import entries

PSEUDOCODE = """
give every node the same score             # start
repeat
  share each node's rank among its links   # flow?
  keep β of that; spread the rest evenly   # teleport?
  authority = the sum of the hubs to it    # authorities?
  hub = the sum of authorities from it     # hubs?
until the scores settle, or rounds run out # converged limit
"""

Method = Annotated[
    str,
    Choice("Method", "One score for each node, or two.", {"pagerank": "PageRank", "hits": "HITS"}),
]
Damping = Annotated[
    float,
    Real(
        "Damping, β",
        "The chance of following a link. Otherwise the surfer teleports to any node.",
        0,
        1,
        (0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 1),
    ),
]
Rescue = Annotated[
    bool, Switch("Teleport from dead ends", "Or else the rank of a node with no links is lost.")
]
Tolerance = Annotated[
    float,
    Real(
        "Tolerance",
        "Stop when the scores change by less than this in all.",
        1e-12,
        0.1,
        (1e-8, 1e-6, 1e-4, 1e-3, 1e-2),
        advanced=True,
    ),
]
MaxRounds = Annotated[
    int,
    Whole(
        "Most rounds", "Stop here in any case.", 1, 1000, (1, 2, 5, 20, 100, 1000), advanced=True
    ),
]


class Ranks(NamedTuple):
    r: Floats  # (n,): the ranks, or the authorities
    before: Floats  # (n,): what this step made them from
    hubs: Floats | None = None  # (n,)
    round: int = 0
    change: float = 0.0
    converged: bool = False


@checked
def pagerank(
    links: Any,
    *,
    method: Method = "pagerank",
    damping: Damping = 0.85,
    rescue: Rescue = True,
    tolerance: Tolerance = 1e-6,
    max_rounds: MaxRounds = 100,
) -> Steps[Ranks, Ranks]:
    """Rank the nodes of a matrix (n, n), dense or sparse, whose rows link to its columns."""
    source, target, weight = entries(as_links(links))  # (m,): a place for each link
    n = np.shape(links)[0]
    out = np.bincount(source, weight, n)
    share = weight / out[source]
    r = np.full(n, 1 / n)
    now = Ranks(r, r, r if method == "hits" else None)
    yield "start", now

    for t in range(1, max_rounds + 1):
        if now.hubs is None:
            flowed = flow(r, source, target, share)
            yield "flow", Ranks(flowed, r, None, t)

            stranded = float(r[out == 0].sum()) if rescue else 0.0
            new = teleport(flowed, stranded, float(r.sum()), damping)
            now = Ranks(new, flowed, None, t, float(np.abs(new - r).sum()))
            yield "teleport", now
        else:
            a = scaled(flow(now.hubs, source, target, weight))
            yield "authorities", Ranks(a, now.hubs, now.hubs, t)

            h = scaled(flow(a, target, source, weight))
            now = Ranks(a, a, h, t, float(np.abs(h - now.hubs).sum()))
            yield "hubs", now
        r = now.r
        if now.change < tolerance:
            now = now._replace(converged=True)
            yield "converged", now
            return now
    yield "limit", now
    return now


def flow(r: Floats, source: Ints, target: Ints, share: Floats) -> Floats:
    """What reaches each node, when link l carries share[l] of r[source[l]] to target[l].

    r (n,), source, target and share (m,) -> (n,)
    """
    return np.bincount(target, r[source] * share, minlength=len(r)).astype(float)


def teleport(flowed: Floats, stranded: float, total: float, beta: float) -> Floats:
    """The new ranks. Of the `total` rank, `stranded` lay on dead ends. (n,) -> (n,)"""
    n = len(flowed)
    return beta * (flowed + stranded / n) + (1 - beta) * total / n


def scaled(scores: Floats) -> Floats:
    """To add up to 1. (n,) -> (n,)"""
    return scores / float(scores.sum())


def as_links(links: Any) -> sparse.csr_array:
    if np.ndim(links) != 2 or np.shape(links)[0] != np.shape(links)[1]:
        raise BadInput("The links must be a square matrix, with a row and a column per node.")
    matrix = sparse.csr_array(links, dtype=float, copy=True)
    matrix.eliminate_zeros()
    if not (matrix.nnz and (matrix.data > 0).all() and np.isfinite(matrix.data).all()):
        raise BadInput("The graph needs at least one link, and weights that are not negative.")
    return matrix
