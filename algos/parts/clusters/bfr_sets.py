"""BFR's three sets, and each way in which points and summaries move between them."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput
from algos.core.steps import fit
from algos.kmeans import Clustering, assign, kmeans, lloyd
from algos.parts.clusters.membership import sums_by
from algos.parts.clusters.partitions import finished, search_rows
from algos.parts.clusters.starts import at_most_distinct, farthest_first
from algos.parts.clusters.summaries import (
    cheapest_pair,
    combined,
    errors,
    means,
    merge_costs,
    merged,
    renumbered,
    summarise,
    variances,
)
from algos.parts.numbers.distances import argmin, distances


class Memory(NamedTuple):
    """Everything that BFR holds. Points and summaries are measured from `origin`."""

    clusters: Floats  # (k, 2d + 1): the discard set
    minis: Floats  # (m, 2d + 1): the compression set
    points: Floats  # (p, d): the retained set, then what is left of the chunk
    rows: Ints  # (p,): where those points were in the file
    fine: Floats  # (q, 2d + 1): all rows read so far once more, in small groups
    cells: Ints  # (p,): the fine summary of each point; empty if there are none
    origin: Floats  # (d,)
    floor: Floats  # (d,): the least variance, so that no distance is divided by zero
    read: int = 0
    chunk: int = 0

    @property
    def centroids(self) -> Floats:
        return means(self.clusters) + self.origin

    @property
    def spreads(self) -> Floats:
        return np.maximum(variances(self.clusters), self.floor)

    @property
    def error(self) -> float:
        return float(errors(self.clusters).sum())

    @property
    def variance(self) -> float:
        """The mean squared distance from a discarded point to its centroid."""
        return self.error / float(self.clusters[:, 0].sum())


class Change(NamedTuple):
    """A step. Summaries are numbered with the clusters first, then the mini-clusters."""

    memory: Memory
    went: Ints | None = None  # for each point held before: the summary that took it, or -1
    moved: Ints | None = None  # for each summary held before: its number now
    forced: bool = False  # a set was full, so the variance limit was passed over
    gain: float = 0.0  # of a promotion
    cost: float = 0.0
    refiled: Ints | None = None  # like `moved`, but for the fine summaries
    homes: Ints | None = None  # for each fine summary: its cluster, if they replace the clusters


def empty(first: Floats) -> Memory:
    """SUMSQ/N − (SUM/N)² loses its digits far from zero, so such a feature is shifted."""
    features = np.ascontiguousarray(first.T)
    d, spread = len(features), features.var(axis=1)
    origin = np.where(first[0] ** 2 > 1e6 * spread, first[0], 0.0)
    floor = 1e-6 * np.where(np.ptp(features, axis=1) > 0, spread, spread.max())
    none, nobody = np.empty((0, 2 * d + 1)), np.arange(0)
    return Memory(none, none, first[:0], nobody, none, nobody, origin, np.maximum(floor, 1e-100))


def loaded(memory: Memory, new: Floats) -> Memory:
    held = len(memory.points)
    points = np.empty((new.shape[1], held + len(new))).T  # a feature's values lie together
    points[:held] = memory.points
    np.subtract(new.T, memory.origin[:, None], out=points[held:].T)
    return memory._replace(
        points=points,
        rows=np.concatenate([memory.rows, np.arange(memory.read, memory.read + len(new))]),
        read=memory.read + len(new),
        chunk=memory.chunk + 1,
    )


def without(memory: Memory, went: Ints) -> Memory:
    left = np.flatnonzero(went < 0)
    cells = memory.cells[left] if len(memory.fine) else memory.cells
    return memory._replace(points=memory.points[left], rows=memory.rows[left], cells=cells)


def first_clusters(X: Floats, k: int, rng: Generator) -> Ints:
    """A summary can never be split, so the start matters: one of the tries merges 3k down to k."""
    if (distinct := at_most_distinct(X, k)) < k:
        raise BadInput(
            f"k is {k}, but the first chunk has only {distinct} distinct "
            f"{'row' if distinct == 1 else 'rows'}: lower k, or read more rows per chunk."
        )
    sample = X[search_rows(X, k, rng)]
    groups = grouped(sample, 3 * k, rng)
    coarse, _ = merged(summarise(sample, groups, groups.max() + 1), -1, k)
    start = means(coarse) if len(coarse) == k else None
    return finished(
        X, fit(kmeans(sample, rng, k=k, centroids=start, restarts=2, max_rounds=20))
    ).labels


def grouped(X: Floats, most: int, rng: Generator) -> Ints:
    """A rough k-means into at most this many groups, numbered from 0 with none empty."""
    start = farthest_first(X, at_most_distinct(X, most), rng)
    state = Clustering(start, np.full(len(X), -1, np.int8))
    return renumbered(fit(lloyd(X, state, "euclidean", incremental=False, max_rounds=2)).labels)


def judged(memory: Memory, X: Floats, candidate: str) -> tuple[Ints, Floats]:
    """The cluster that may take each point, and the point's Mahalanobis distance to it."""
    mu, sigma = means(memory.clusters), np.sqrt(memory.spreads)
    if candidate == "mahalanobis":
        to_each = [mahalanobis(X, mu[j], sigma[j]) for j in range(len(mu))]
        j = argmin(np.array(to_each), axis=0)
    else:
        j = assign(X, mu)
    return j, mahalanobis(X, mu[j], sigma[j])


def mahalanobis(X: Floats, mu: Floats, sigma: Floats) -> Floats:
    """Each row's distance in standard deviations. X (n, d), mu and sigma (d,) or (n, d) -> (n,)"""
    z = (X - mu) / sigma
    squared: Floats = (z**2).sum(axis=1)
    return np.sqrt(squared)


def is_tight(table: Floats, limit: float) -> Mask:
    """Which groups may be mini-clusters. Summaries (m, 2d + 1) -> (m,)"""
    variance: Floats = variances(table).sum(axis=1)  # over the features
    return variance <= limit


def compressed(memory: Memory, limit: float, most: int, room: int, rng: Generator) -> Change:
    """Group the points in memory, and summarise each tight group of two or more."""
    X = memory.points
    labels = grouped(X, min(most, (len(X) + 1) // 2), rng)  # by k-means
    groups = summarise(X, labels, labels.max() + 1)
    N = groups[:, 0]
    tight = (N > 1) & is_tight(groups, limit)
    return with_minis(memory, groups, labels, tight, room)


def with_minis(memory: Memory, groups: Floats, labels: Ints, tight: Mask, room: int) -> Change:
    """Tight groups replace their points; so do the next tightest, until the rest fit the room."""
    N, chosen, forced = groups[:, 0], tight.copy(), False
    while N[~chosen].sum() > room:
        spread = np.where(chosen | (N == 1), np.inf, variances(groups).sum(axis=1))
        chosen[spread.argmin()] = forced = True
    held = len(memory.clusters) + len(memory.minis)
    went = np.where(chosen, held + chosen.cumsum() - 1, -1)[labels]
    minis = np.vstack([memory.minis, groups[chosen]])
    return Change(without(memory, went)._replace(minis=minis), went, forced=forced)


def with_discarded(memory: Memory, went: Ints, clusters: Floats) -> Change:
    """The points that went to a cluster are dropped."""
    return Change(without(memory, went)._replace(clusters=clusters), went)


def with_merged(memory: Memory, minis: Floats, place: Ints, limit: float) -> Change:
    """Each old mini-cluster is now part of the one at its `place` in `minis`."""
    k, grown = len(memory.clusters), np.bincount(place) > 1
    forced = not is_tight(minis[grown], limit).all()
    return Change(memory._replace(minis=minis), None, np.r_[:k, k + place], forced)


def promotion(memory: Memory) -> Change | None:
    """Merge the two closest clusters, if a centroid on a mini-cluster would save more error."""
    clusters, minis = memory.clusters, memory.minis
    if len(clusters) < 2 or not len(minis):
        return None
    N, mu = minis[:, 0], means(minis)
    now = distances(means(clusters), mu, "squared").min(axis=0)
    gains = np.maximum(now - distances(mu, mu, "squared"), 0) @ N
    costs = merge_costs(clusters)
    best, (a, b) = int(gains.argmax()), cheapest_pair(costs)
    if gains[best] <= costs[a, b]:
        return None
    return with_promoted(memory, best, a, b, gains[best], costs[a, b])


def with_promoted(memory: Memory, mini: int, a: int, b: int, gain: float, cost: float) -> Change:
    """Cluster b joins cluster a, and the mini-cluster takes its number."""
    clusters, minis, k = memory.clusters.copy(), memory.minis, len(memory.clusters)
    clusters[a], clusters[b] = combined(clusters[a], clusters[b]), minis[mini]
    moved = np.r_[: k + mini, b, k + mini : k + len(minis) - 1]
    moved[b] = a
    memory = memory._replace(clusters=clusters, minis=np.delete(minis, mini, axis=0))
    return Change(memory, None, moved, gain=float(gain), cost=float(cost))


def settled(memory: Memory, leftovers: str) -> Change:
    """Mini-clusters join the nearest centroid, and so do retained points unless outliers."""
    k, mu = len(memory.clusters), means(memory.clusters)
    homes = assign(means(memory.minis), mu)
    went = assign(memory.points, mu)
    if leftovers == "outliers":
        went[:] = -1
    clusters = combined(memory.clusters, summarise(memory.points, went, k))
    clusters = combined(clusters, sums_by(homes, memory.minis, k))
    memory = memory._replace(minis=memory.minis[:0])
    change = with_discarded(memory, went, clusters)
    return change._replace(moved=np.r_[:k, homes])
