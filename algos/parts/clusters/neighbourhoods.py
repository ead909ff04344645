"""DBSCAN's searches, which keep no neighbour lists, so that memory is O(n) for any ε."""

import numpy as np
from scipy.spatial import cKDTree

from algos.core.arrays import Floats, Ints
from algos.parts.neighbours.nearest_rows import MAX_INDEXED, k_nearest
from algos.parts.numbers.distances import distances

RIM = 1 + 1e-9  # a distance of exactly ε counts, despite rounding
MANY = 30  # equal rows that slow a search, since nothing can part them
ROWS_PER_CORNER = 100  # a k-d tree pays with more rows than this times 2 to the features


def kth_distances(X: Floats, k: int) -> Floats:
    """From each row of X (n, d) to its k-th nearest, itself being the first."""
    among, which = X, np.arange(len(X))
    if np.unique(X[:, 0], return_counts=True)[1].max() > MANY:  # there may be many equal rows
        X, which, copies = np.unique(X, axis=0, return_inverse=True, return_counts=True)
        among = np.repeat(X, np.minimum(copies, k), axis=0)  # more than k change nothing
    return kth_nearest(among, X, k)[1][which.ravel()]


def nearest_within(X: Floats, rows: Ints, among: Ints, eps: float) -> tuple[Ints, Floats]:
    """For each of the rows, its nearest's place in `among`, and how far that is.

    Well beyond eps the place may be void and the distance infinite.
    """
    if len(among) * len(rows) <= 2**15:
        D = distances(X.take(rows, axis=0), X[among])
        return D.argmin(axis=1), D.min(axis=1)
    points, once = np.unique(X[among], axis=0, return_index=True)
    nearest, distance = kth_nearest(points, X[rows], 1, eps * RIM**2)
    return once.take(nearest, mode="clip"), distance


def kth_nearest(X: Floats, Q: Floats, k: int, within: float = np.inf) -> tuple[Ints, Floats]:
    """For each query, its k-th nearest row and how far that is. Beyond `within`, both are void."""
    if len(X) < 2 ** X.shape[1] * ROWS_PER_CORNER and X.shape[1] > MAX_INDEXED:
        rows, lengths = k_nearest(X, Q, k)
        return rows[:, -1], lengths[:, -1].copy()
    tree = cKDTree(X, balanced_tree=False)
    found = tree.query(Q, [k], distance_upper_bound=within)
    return np.asarray(found[1])[:, 0], np.asarray(found[0])[:, 0]


class FreePoints:
    """The points in no cluster yet, sorted along the widest feature so as to search a slab."""

    def __init__(self, X: Floats) -> None:
        self.along = X[:, np.ptp(X, axis=0).argmax()]
        self.rows = self.along.argsort(kind="stable")
        self.sorted = self.along[self.rows]
        self.mask = np.ones(len(X), dtype=bool)

    def around(self, frontier: Ints, eps: float) -> Ints:
        """The free points that could be within eps of the frontier."""
        along = self.along[frontier]
        first = self.sorted.searchsorted(along.min() - eps * RIM)
        slab = self.rows[first : self.sorted.searchsorted(along.max() + eps * RIM, "right")]
        return slab[self.mask[slab]]
