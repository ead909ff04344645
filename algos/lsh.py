"""Locality-sensitive hashing: near rows tend to fall in the same slots along random directions."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput, as_rows
from algos.core.params import Real, Whole, checked, evenly
from algos.core.steps import Steps
from algos.parts.neighbours.query_distances import euclidean, nearest_first
from algos.parts.neighbours.tree_search import K, as_query
from algos.parts.numbers.moments import variances

PSEUDOCODE = """
choose the width of a slot                     # start
for each table
  for each of its projections
    cut a random direction into slots          # project
  add the rows that share all the query's      # collect
    slots, its bucket, to the candidates       # collect
measure the candidates; keep the k nearest     # rank
"""

Tables = Annotated[
    int,
    Whole("Tables", "More tables find more true neighbours, for more work.", 1, 30, evenly(1, 20)),
]
Projections = Annotated[
    int,
    Whole("Projections per table", "More projections make smaller buckets.", 1, 12, evenly(1, 12)),
]
Width = Annotated[
    float,
    Real(
        "Slot width",
        "In standard deviations of the rows along a typical direction.",
        0.01,
        100,
        (0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 4),
    ),
]


class Hash(NamedTuple):
    direction: Floats  # (d,), of length 1
    offset: float
    width: float

    def place(self, X: Floats) -> Floats:
        """How many slots along the direction each row of X (n, d) lies."""
        return (X @ self.direction + self.offset) / self.width

    def slots(self, X: Floats) -> Floats:
        return slot(X, self.direction, self.offset, self.width)


class Probe(NamedTuple):
    table: int  # from 1
    projection: int  # within the table, from 1
    bucket: Mask  # (n,): in the query's slot on each of this table's projections so far
    candidates: Mask  # (n,): in its bucket in any finished table


class Approximate(NamedTuple):
    rows: Ints  # up to k, nearest first
    distances: Floats
    measured: int
    tables: list[list[Hash]]


@checked
def lsh(
    X: ArrayLike,
    query: ArrayLike,
    rng: Generator,
    *,
    k: K = 5,
    tables: Tables = 5,
    projections: Projections = 3,
    width: Width = 1.0,
) -> Steps[Probe, Approximate]:
    """Seek the k rows of X (n, d) nearest to the query (d,), measuring only some of them."""
    X = as_rows(X)
    q, (n, d) = as_query(query, X, k), X.shape
    w = slot_width(X, width)
    if w == 0:
        raise BadInput("All the rows are the same, so no projection can tell them apart.")
    centre, hashes = X.mean(axis=0), list[list[Hash]]()
    candidates = np.zeros(n, bool)
    yield "start", Probe(0, 0, candidates, candidates)

    for t in range(1, tables + 1):
        bucket = np.ones(n, bool)
        hashes.append([])
        for p in range(1, projections + 1):
            a = rng.normal(size=d)
            a /= np.linalg.norm(a)
            # Drawn from the rows' centre, so 0 may be anywhere.
            b = float(rng.uniform(0, w) - a @ centre) % w
            hashes[-1].append(Hash(a, b, w))
            # For many queries, the rows' slots would be filed once.
            same = slot(X, a, b, w) == slot(q[None], a, b, w)
            bucket = bucket & same
            yield "project", Probe(t, p, bucket, candidates)
        candidates = candidates | bucket
        yield "collect", Probe(t, projections, bucket, candidates)

    rows = np.flatnonzero(candidates)
    distances = euclidean(q, X[rows])
    best = nearest_first(distances)[:k]
    yield "rank", Probe(tables, projections, candidates, candidates)
    return Approximate(rows[best], distances[best], len(rows), hashes)


def slot_width(X: Floats, width: float) -> float:
    """w: so many standard deviations of X (n, d) along a typical direction."""
    return width * float(np.sqrt(variances(X).mean()))


def slot(X: Floats, a: Floats, b: float, w: float) -> Floats:
    """h(x), each row's slot along a direction. X (n, d), a (d,) -> (n,)"""
    return np.floor((X @ a + b) / w)
