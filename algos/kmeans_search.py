"""Four ways past a local optimum of k-means: restarts, annealing, a genetic search and repair."""

from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import as_rows
from algos.core.params import Choice, Whole, checked, evenly
from algos.core.steps import Steps
from algos.kmeans import Clustering, K, Start, assign, improves, sse
from algos.parts.clusters.membership import members
from algos.parts.clusters.partitions import finished, first_best, search_rows, settled
from algos.parts.clusters.soft_clusters import in_proportion_to_exp, widest_axes
from algos.parts.clusters.starts import STARTS
from algos.parts.clusters.summaries import cheapest_pair, ward_costs
from algos.parts.numbers.distances import distances, squared_distances

PSEUDOCODE = """
run k-means once, to a local optimum           # local
restarts: run it again from a fresh start      # restart?
annealing: cool, and split a soft cluster      # cool?
genetic: cross, mutate, keep the fittest       # breed?
  then finish with k-means                     # finish?
repair: merge two clusters, split another      # propose?
  run k-means; keep it if the SSE fell         # repair?
keep the least SSE found                       # best
"""

METHODS = {
    "restarts": "Restarts",
    "annealing": "Annealing",
    "genetic": "Genetic search",
    "repair": "Split and merge",
}
Method = Annotated[
    str, Choice("Search", "How to look for a lower SSE.", {"all": "All four"} | METHODS)
]
Restarts = Annotated[
    int, Whole("Restarts", "Runs of k-means, the first included.", 2, 100, evenly(2, 20))
]
Generations = Annotated[
    int, Whole("Generations", "Rounds of the genetic search.", 1, 100, evenly(1, 20), advanced=True)
]
Population = Annotated[
    int,
    Whole("Population", "Sets of centroids that it keeps.", 2, 50, evenly(2, 20), advanced=True),
]
COOLING = 0.7
SETTLING = 15  # rounds at each temperature
MUTATION = 0.5  # the chance that a child has one centroid moved to a random point


class Trial(NamedTuple):
    method: str  # empty for the first run
    number: int  # within its method
    centroids: Floats  # (k, d); fewer rows while annealing
    error: float  # the SSE with each point at its nearest centroid
    record: float  # the least SSE that this method had before
    temperature: float = 0.0
    masses: Floats | None = None  # (k,): each soft cluster's share of the points
    population: Floats | None = None  # (size, k, d)
    merged: tuple[int, int] | None = None
    split: int | None = None
    left: Floats | None = None  # (d,): where the second of the merged centroids was

    @classmethod
    def of(cls, method: str, number: int, run: Clustering, record: float = np.inf) -> "Trial":
        return cls(method, number, run.centroids, run.error, record)


class Search(NamedTuple):
    best: Clustering  # of all rows
    local: float  # the SSE of the single run; it and the rest are of the searched rows
    found: dict[str, Clustering]  # each method's best


@checked
def kmeans_search(
    X: ArrayLike,
    rng: Generator,
    *,
    k: K = 3,
    method: Method = "all",
    start: Start = "random",
    restarts: Restarts = 6,
    generations: Generations = 6,
    population: Population = 8,
) -> Steps[Trial, Search]:
    """Look for the k centroids with the least SSE on the rows of X (n, d)."""
    everything = np.ascontiguousarray(as_rows(X))
    X = everything[search_rows(everything, k, rng)]
    local = settled(X, STARTS[start](X, k, rng))  # k-means, to its end
    yield "local", Trial.of("", 1, local, local.error)

    # A stream each: a search does the same alone as beside the others.
    rng_1, rng_2 = rng.spawn(2)
    searches = {
        "restarts": restart(X, local, start, restarts, rng_1),
        "annealing": anneal(X, k),
        "genetic": evolve(X, local, start, generations, population, rng_2),
        "repair": repair(X, local),
    }
    found = {}
    for name in METHODS if method == "all" else [method]:
        found[name] = yield from searches[name]

    runs = found | {"": local}  # annealing can end above the first run
    winner = list(runs)[first_best(list(runs.values()))]  # the least E
    best, E = finished(everything, runs[winner]), runs[winner].error
    yield "best", Trial(winner, 1, best.centroids, E, local.error)
    return Search(best, local.error, found)


def restart(
    X: Floats, best: Clustering, start: str, restarts: int, rng: Generator
) -> Steps[Trial, Clustering]:
    k = len(best.centroids)
    for t in range(2, restarts + 1):
        run = settled(X, STARTS[start](X, k, rng))
        yield "restart", Trial.of("restarts", t, run, best.error)
        best = run if improves(run.error, best.error) else best
    return best


def anneal(X: Floats, k: int) -> Steps[Trial, Clustering]:
    """Rose's deterministic annealing, on a coarse schedule: one split for each cooling.

    A soft cluster becomes unstable below twice its greatest variance, and parts along that axis.
    """
    c, m = X.mean(axis=0, keepdims=True), np.ones(1)  # centroids, masses
    p, T = np.ones((1, len(X))), np.inf  # shares, temperature
    for t in range(1, k):
        variances, axes = widest_axes(X, p, c)
        j = int(variances.argmax())
        T = min(T, COOLING * 2 * variances[j])  # below 2λ, j splits
        c, m = np.vstack([c, c[j]]), np.append(m, m[j])
        c[[j, -1]] = split(c[j], variances[j], axes[j], 0.5)
        m[[j, -1]] /= 2
        for _ in range(SETTLING):
            p = soft_shares(X, c, m, T)
            c, m = soft_means(X, p), p.mean(axis=1)
        E = sse(X, c, assign(X, c))
        yield "cool", Trial("annealing", t, c, E, np.inf, T, m, split=j)

    run = settled(X, c)  # at T = 0 the shares are all or nothing
    yield "finish", Trial.of("annealing", k, run)
    return run


def evolve(
    X: Floats, local: Clustering, start: str, generations: int, size: int, rng: Generator
) -> Steps[Trial, Clustering]:
    """Each member is a set of centroids; the local optimum is one of the first."""
    k, record = len(local.centroids), local.error
    starts = (STARTS[start](X, k, rng) for _ in range(size - 1))
    pool = [local, *(settled(X, c, rounds=1) for c in starts)]
    pool.sort(key=unfitness)
    for t in range(1, generations + 1):
        for _ in range(size):
            a, b = rng.choice(size, 2, replace=False)
            child = crossed(pool[a].centroids, pool[b].centroids, rng)
            if rng.random() < MUTATION:
                child[rng.integers(k)] = X[rng.integers(len(X))]
            pool.append(settled(X, child, rounds=1))
        pool = sorted(pool, key=unfitness)[:size]  # the lowest E survive
        everyone = np.array([member.centroids for member in pool])
        trial = Trial.of("genetic", t, pool[0], record)
        yield "breed", trial._replace(population=everyone)
        record = pool[0].error

    run = settled(X, pool[0].centroids)
    yield "finish", Trial.of("genetic", generations + 1, run, record)
    return run


def repair(X: Floats, best: Clustering) -> Steps[Trial, Clustering]:
    """Free a centroid where it is least needed, and use it where the error is greatest."""
    k = len(best.centroids)
    for t in count(1) if k > 1 else ():
        member, c = members(best.labels, k), best.centroids.copy()
        n = np.maximum(member.sum(axis=1), 1)
        a, b = cheapest_pair(ward_costs(n, squared_distances(c, c)))
        c[a] = (n[a] * c[a] + n[b] * c[b]) / (n[a] + n[b])
        member[a] += member[b]

        errors = (distances(c, X, "squared") * member).sum(axis=1)
        errors[[a, b]] = -1, -2  # split a again only if there is no other
        j = int(errors.argmax())
        (variance,), (axis,) = widest_axes(X, member[[j]], c[[j]])
        c[[j, b]] = split(c[j], variance, axis, 0.8)
        trial = Trial("repair", t, c, sse(X, c, assign(X, c)), best.error)
        left = best.centroids[b]
        yield "propose", trial._replace(merged=(a, b), split=j, left=left)

        run = settled(X, c)
        yield "repair", Trial.of("repair", t, run, best.error)
        if not improves(run.error, best.error):
            break
        best = run
    return best


def soft_shares(X: Floats, c: Floats, m: Floats, T: float) -> Floats:
    """p, each cluster's share of each row. X (n, d), centroids c (k, d), masses m (k,) -> (k, n)"""
    squared = distances(c, X, "squared")
    return in_proportion_to_exp(np.log(m)[:, None] - squared / T)


def soft_means(X: Floats, p: Floats) -> Floats:
    """Each cluster's mean, with the rows weighted by its shares. X (n, d), p (k, n) -> (k, d)"""
    means: Floats = p @ X / p.sum(axis=1, keepdims=True)
    return means


def split(c: Floats, variance: float, axis: Floats, apart: float) -> Floats:
    """Two centroids, `apart` standard deviations either side of c (d,) on axis (d,). -> (2, d)"""
    nudge = apart * np.sqrt(variance) * axis
    return np.array([c - nudge, c + nudge])


def unfitness(member: Clustering) -> float:
    """The SSE to nine digits, so that rounding does not rank equal clusterings."""
    return float(f"{member.error:.9g}")


def crossed(mother: Floats, father: Floats, rng: Generator) -> Floats:
    """The mother's centroids from one side, and the father's from the other. All (k, d)"""
    k, d = mother.shape
    direction, cut = rng.normal(size=d), rng.integers(1, max(k, 2))
    hers = mother[(mother @ direction).argsort()]
    his = father[(father @ direction).argsort()]
    return np.vstack([hers[:cut], his[cut:]])
