"""BFR's safeguard for sorted files: fine summaries beside the three sets, regrouped at the end.

A cluster's sums cannot be split, so a border drawn before the later classes arrive stays wrong.
Each row that is read is therefore also added to one of many small summaries.
"""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.parts.clusters.bfr_sets import Change, Memory
from algos.parts.clusters.membership import sums_by
from algos.parts.clusters.summaries import (
    errors,
    means,
    merge_costs,
    paired,
    partners,
    renumbered,
    summarise,
)
from algos.parts.numbers.distances import distances, nearest

FEWEST_CELLS, MOST_CELLS = 160, 800  # that a chunk is cut into
NEIGHBOURHOOD = 256  # of summaries, within which pairs may merge
STARTS, TRIAL_ROUNDS, ROUNDS = 16, 8, 50  # of the k-means that regroups them


def most_fine(k: int, d: int, chunk: int) -> int:
    """About as many as a chunk has rows, but at most 8,000, and fewer with very many features."""
    return max(40 * k, min(chunk, 8000, 400_000 // d))


def filed(memory: Memory, most: int, rng: Generator) -> Change:
    """Add the newly loaded points to the fine summaries, and merge those if there are too many."""
    old, new = memory.fine, memory.points[len(memory.cells) :]
    cell = renumbered(cells(new, rng))
    fine = np.vstack([old, summarise(new, cell, cell.max() + 1)])
    place = np.arange(len(fine))
    while len(fine) > most:
        fine, now = paired(fine, *nearby_partners(fine), 2 * len(fine) // 3)
        place = now[place]
    held = place[np.concatenate([memory.cells, len(old) + cell])]
    return Change(memory._replace(fine=fine, cells=held), refiled=place[: len(old)])


def nearby_partners(table: Floats) -> tuple[Ints, Floats]:
    """Each summary's cheapest partner within its part of the space, as all pairs are too many."""
    if len(table) <= NEIGHBOURHOOD:
        return partners(merge_costs(table))
    centres = means(table)
    order = centres[:, centres.var(axis=0).argmax()].argsort()
    partner, least = np.empty(len(table), int), np.empty(len(table))
    for half in np.array_split(order, 2):
        within, least[half] = nearby_partners(table[half])
        partner[half] = half[within]
    return partner, least


def cells(X: Floats, rng: Generator) -> Ints:
    """Cut the rows into small cells, by one round of k-means on a sample.

    The sample favours the fringe, where clusters touch. Any cut leaves the sums exact, so single
    precision will do for choosing it.
    """
    n, d = X.shape
    m = min(max(n // 6, FEWEST_CELLS), MOST_CELLS)
    if n <= m:
        return np.arange(n)
    rows = np.ones((d + 1, n), np.float32)
    centred = X.T - X[rng.integers(n)][:, None]
    rows[:d] = centred / max(centred.max(), -centred.min(), 1e-300)
    rows[:d] -= rows[:d].mean(axis=1, keepdims=True)
    far = np.einsum("dn,dn->n", rows[:d], rows[:d]).astype(float)
    size = min(n, 6 * m)
    running = (far + far.mean()).cumsum()
    sample = rows[:, running.searchsorted((np.arange(size) + 0.5) * (running[-1] / size))]
    seeds = sample[:d, rng.permutation(size)[:m]].T
    group = renumbered(closest(sample, seeds))
    table = sums_by(group, sample.T, group.max() + 1)
    return closest(rows, table[:, :d] / table[:, d:])


def closest(rows: Floats, seeds: Floats) -> Ints:
    """The seed (m, d) nearest to each column of `rows` (d + 1, n), whose last row is ones."""
    weights = np.vstack([seeds.T, -0.5 * (seeds**2).sum(axis=1)]).astype(rows.dtype)
    blocks = range(0, rows.shape[1], 256)  # whose products stay in the processor's cache
    return np.concatenate([(rows[:, i : i + 256].T @ weights).argmax(axis=1) for i in blocks])


def regrouped(memory: Memory, rng: Generator) -> Change:
    """Run k-means on the fine summaries, and take its clusters if their SSE is less."""
    before, k = means(memory.clusters), len(memory.clusters)
    fine = memory.fine - summarise(memory.points, memory.cells, len(memory.fine))  # no outliers
    used = fine[:, 0] > 0
    starts = np.concatenate([before[None], spread_out(fine[used], k, rng)])
    centroids, cost, _ = weighted_kmeans(fine[used], starts, TRIAL_ROUNDS)
    centroids, _, labels = weighted_kmeans(fine[used], centroids[[cost.argmin()]], ROUNDS)
    homes = np.full(len(fine), -1)
    homes[used] = namesakes(centroids[0], before)[labels[0]]
    clusters = sums_by(homes, fine, k)
    if not clusters[:, 0].all() or errors(clusters).sum() >= memory.error * (1 - 1e-6):
        return Change(memory)
    return Change(memory._replace(clusters=clusters), homes=homes)


def spread_out(table: Floats, k: int, rng: Generator) -> Floats:
    """Several k-means++ starts at once, each summary counting N times; (STARTS, k, d)."""
    N, X = table[:, 0], means(table)
    chosen, squared = [], np.ones((STARTS, len(X)))
    for j in range(k):
        running = (N * squared).cumsum(axis=1)
        chosen.append(X[(running >= rng.random((STARTS, 1)) * running[:, -1:]).argmax(axis=1)])
        squared = np.minimum(squared if j else np.inf, distances(chosen[-1], X, "squared"))
    return np.stack(chosen, axis=1)


def weighted_kmeans(table: Floats, starts: Floats, rounds: int) -> tuple[Floats, Floats, Ints]:
    """From each start (s, k, d): the centroids, the cost (s,) and each summary's cluster (s, m)."""
    s, k, d = starts.shape
    N, X = table[:, 0], means(table)
    middle = N @ X / N.sum()
    X, centroids, labels = X - middle, starts - middle, np.empty((s, 0), int)
    for _ in range(rounds):
        flat = centroids.reshape(-1, d)
        # The squared distance, less the summary's own squared length, which no choice changes.
        costs = (-2 * flat @ X.T + (flat**2).sum(axis=1, keepdims=True)).reshape(s, k, -1)
        before, (labels, least) = labels, nearest(costs)
        if np.array_equal(labels, before):
            break
        weights = (labels[:, None] == np.arange(k, dtype=labels.dtype)[:, None]) * N
        sizes = weights.sum(axis=2, keepdims=True)
        np.divide(weights @ X, sizes, out=centroids, where=sizes > 0)
    return centroids + middle, least @ N, labels


def namesakes(new: Floats, old: Floats) -> Ints:
    """A different old centroid for each new one, closest pairs first, so that letters stay."""
    gaps, names = distances(new, old), np.empty(len(new), int)
    for _ in range(len(new)):
        a, b = divmod(int(gaps.argmin()), len(old))
        names[a], gaps[a], gaps[:, b] = b, np.inf, np.inf
    return names
