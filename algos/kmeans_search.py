"""Four ways past a local optimum of k-means: restarts, annealing, a genetic search and repair."""

from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.arrays import Floats
from algos.checks import as_rows
from algos.distances import distances
from algos.kmeans import Clustering, K, Start, improves
from algos.membership import members
from algos.params import Choice, Whole, checked, evenly
from algos.partitions import finished, first_best, search_rows, settled
from algos.starts import STARTS
from algos.steps import Steps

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
    local = settled(X, STARTS[start](X, k, rng))
    yield "local", Trial("", 1, local.centroids, local.error, local.error)

    # A stream each, so that a search does the same alone as beside the others.
    for_restarts, for_breeding = rng.spawn(2)
    searches = {
        "restarts": restart(X, local, start, restarts, for_restarts),
        "annealing": anneal(X, k),
        "genetic": evolve(X, local, start, generations, population, for_breeding),
        "repair": repair(X, local),
    }
    found = {}
    for name in METHODS if method == "all" else [method]:
        found[name] = yield from searches[name]

    runs = found | {"": local}  # annealing ignores the first run, and can end above it
    winner, best = list(runs.items())[first_best(list(runs.values()))]
    result = Search(finished(everything, best), local.error, found)
    yield "best", Trial(winner, 1, result.best.centroids, best.error, local.error)
    return result


def restart(
    X: Floats, best: Clustering, start: str, restarts: int, rng: Generator
) -> Steps[Trial, Clustering]:
    for number in range(2, restarts + 1):
        run = settled(X, STARTS[start](X, len(best.centroids), rng))
        yield "restart", Trial("restarts", number, run.centroids, run.error, best.error)
        best = run if improves(run.error, best.error) else best
    return best


def anneal(X: Floats, k: int) -> Steps[Trial, Clustering]:
    """Rose's deterministic annealing, on a coarse schedule: one split for each cooling.

    A soft cluster becomes unstable below twice its greatest variance, and parts along that axis.
    """
    centroids, shares = X.mean(axis=0, keepdims=True), np.ones((1, len(X)))
    masses, temperature = np.ones(1), np.inf
    for number in range(1, k):
        variances, axes = widest_axes(X, shares, centroids)
        j = int(variances.argmax())
        temperature = min(temperature, COOLING * 2 * variances[j])
        nudge = 0.5 * np.sqrt(variances[j]) * axes[j]
        centroids = np.vstack([centroids, centroids[j] + nudge])
        centroids[j] -= nudge
        masses = np.append(masses, masses[j] / 2)
        masses[j] /= 2
        for _ in range(15):
            shares = soft_shares(X, centroids, masses, temperature)  # (clusters, n)
            masses = shares.mean(axis=1)
            centroids = shares @ X / shares.sum(axis=1, keepdims=True)
        trial = Trial("annealing", number, centroids, sse(X, centroids), np.inf)
        yield "cool", trial._replace(temperature=temperature, masses=masses, split=j)

    run = settled(X, centroids)  # at temperature 0 the shares are all or nothing
    yield "finish", Trial("annealing", k, run.centroids, run.error, np.inf)
    return run


def evolve(
    X: Floats, local: Clustering, start: str, generations: int, size: int, rng: Generator
) -> Steps[Trial, Clustering]:
    """Each member is a set of centroids; the local optimum is one of the first."""
    k = len(local.centroids)
    pool = [local, *(settled(X, STARTS[start](X, k, rng), 1) for _ in range(size - 1))]
    pool.sort(key=unfitness)
    record = local.error
    for number in range(1, generations + 1):
        for _ in range(size):
            mother, father = (pool[i].centroids for i in rng.choice(size, 2, replace=False))
            child = crossed(mother, father, rng)
            if rng.random() < MUTATION:
                child[rng.integers(k)] = X[rng.integers(len(X))]
            pool.append(settled(X, child, 1))
        pool = sorted(pool, key=unfitness)[:size]
        everyone = np.array([member.centroids for member in pool])
        trial = Trial("genetic", number, everyone[0], pool[0].error, record)
        yield "breed", trial._replace(population=everyone)
        record = pool[0].error

    run = settled(X, pool[0].centroids)
    yield "finish", Trial("genetic", generations + 1, run.centroids, run.error, record)
    return run


def repair(X: Floats, best: Clustering) -> Steps[Trial, Clustering]:
    """Free a centroid where it is least needed, and use it where the error is greatest."""
    k = len(best.centroids)
    for number in count(1) if k > 1 else ():
        member, centroids = members(best.labels, k), best.centroids.copy()
        sizes = np.maximum(member.sum(axis=1), 1)
        rise = distances(centroids, centroids, "squared") / (1 / sizes + 1 / sizes[:, None])
        np.fill_diagonal(rise, np.inf)
        a, b = divmod(int(rise.argmin()), k)
        centroids[a] = np.average(centroids[[a, b]], axis=0, weights=sizes[[a, b]])
        member[a] += member[b]

        errors = (distances(centroids, X, "squared") * member).sum(axis=1)
        errors[[a, b]] = -1, -2  # the merged cluster is split again only if there is no other
        j = int(errors.argmax())
        variance, axis = widest_axes(X, member[[j]], centroids[[j]])
        centroids[[j, b]] = centroids[j] + np.array([[-0.8], [0.8]]) * np.sqrt(variance) * axis
        trial = Trial("repair", number, centroids, sse(X, centroids), best.error)
        yield "propose", trial._replace(merged=(a, b), split=j, left=best.centroids[b])

        run = settled(X, centroids)
        yield "repair", Trial("repair", number, run.centroids, run.error, best.error)
        if not improves(run.error, best.error):
            break
        best = run
    return best


def soft_shares(X: Floats, centroids: Floats, masses: Floats, temperature: float) -> Floats:
    """(k, n), each column in proportion to mass × exp(−squared distance / temperature)."""
    logs = np.log(masses)[:, None] - distances(centroids, X, "squared") / temperature
    shares: Floats = np.exp(np.maximum(logs - logs.max(axis=0), -300))
    shares /= shares.sum(axis=0)
    return shares


def widest_axes(X: Floats, weights: Floats, means: Floats) -> tuple[Floats, Floats]:
    """Each weighted cluster's greatest variance (k,) and its direction (k, d).

    Power iteration from the point that adds most to the spread needs no d × d covariance.
    """
    X, means = X - means[0], means - means[0]
    weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
    axes = X[(weights * distances(means, X, "squared")).argmax(axis=1)] - means
    for _ in range(12):
        axes /= np.maximum(np.abs(axes).max(axis=1, keepdims=True), 1e-300)
        axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1)
        unit, along = axes, axes @ X.T - (axes * means).sum(axis=1, keepdims=True)
        axes = (weights * along) @ X
    return (weights * along**2).sum(axis=1), unit


def unfitness(member: Clustering) -> float:
    """The SSE to nine digits, so that rounding does not rank equal clusterings."""
    return float(f"{member.error:.9g}")


def crossed(mother: Floats, father: Floats, rng: Generator) -> Floats:
    """The mother's centroids from one side of the data, and the father's from the other."""
    direction, cut = rng.normal(size=mother.shape[1]), rng.integers(1, max(len(mother), 2))
    hers, his = (parent[(parent @ direction).argsort()] for parent in (mother, father))
    return np.vstack([hers[:cut], his[cut:]])


def sse(X: Floats, centroids: Floats) -> float:
    return float(distances(centroids, X, "squared").min(axis=0).sum())
