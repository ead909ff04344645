"""A table of counts as a joint distribution, with sums that visit only its non-zeros."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from algos.core.arrays import Floats, Ints
from algos.core.checks import LARGEST, BadInput

MAX_DIVERGENCES = 30_000_000


class Joint(NamedTuple):
    """p(x, y), and what never changes about it. Index 0 is for rows and 1 for columns."""

    p: tuple[sparse.csr_array, sparse.csr_array]  # (n, m) and its transpose
    marginal: tuple[Floats, Floats]  # p(x) and p(y)
    given: tuple[sparse.csr_array, sparse.csr_array]  # p(y | x) (n, m), and p(x | y) (m, n)
    own: tuple[Floats, Floats]  # KL(p(Y | x) ‖ p(Y)) for each row, and likewise for each column
    information: float  # I(X; Y) in bits


def as_joint(counts: ArrayLike | sparse.csr_array) -> Joint:
    p = sparse.csr_array(counts if isinstance(counts, sparse.sparray) else np.asarray(counts))
    p = p.astype(float)
    if p.ndim != 2 or not ((p.data >= 0) & (p.data < LARGEST)).all():
        raise BadInput("Co-clustering needs a table of counts, from 0 up to 1e100.")
    p.sum_duplicates()
    p.data /= p.data.sum() or 1
    p.data[p.data < 1 / LARGEST] = 0  # their products would underflow
    p.eliminate_zeros()
    px, py = p.sum(axis=1), p.sum(axis=0)
    if not (p.nnz and px.all() and py.all()):
        raise BadInput("Every row and column needs a count: leave out the empty ones.")
    x, y = np.repeat(np.arange(len(px)), np.diff(p.indptr)), p.indices
    terms = p.data * np.log2(p.data / (px[x] * py[y]))
    own = np.bincount(x, terms) / px, np.bincount(y, terms) / py
    information = float(terms.sum())
    pt = p.T.tocsr()
    given = over(p, px), over(pt, py)
    return Joint((p, pt), (px, py), given, own, information if information > 1e-14 else 0.0)


def over(p: sparse.csr_array, totals: Floats) -> sparse.csr_array:
    """Each row of p (n, m) divided by its entry in totals (n,)."""
    shares = p.data / np.repeat(totals, np.diff(p.indptr))
    return sparse.csr_array((shares, p.indices, p.indptr), p.shape)


def sum_p_log_p(p: sparse.csr_array) -> Floats:
    """Σ p log₂ p along each row of p (n, m), none of them empty. -> (n, 1)"""
    terms = np.log2(p.data)
    terms *= p.data
    sums: Floats = np.add.reduceat(terms, p.indptr[:-1])
    return sums[:, None]


def block_sums(p: sparse.csr_array, rows: Ints, columns: Ints, shape: tuple[int, ...]) -> Floats:
    """p (n, m) added up within each pair of a row cluster and a column cluster. -> (k, l)"""
    block = np.repeat(rows * shape[1], np.diff(p.indptr)) + columns[p.indices]
    return np.bincount(block, p.data, shape[0] * shape[1]).reshape(shape).astype(float)


def check_size(n: int, m: int, k: int, column_clusters: int) -> None:
    if k > n:
        raise BadInput(f"k is {k}, but the number of rows with any counts is only {n}.")
    if (n + m) * (k + column_clusters * (column_clusters < m)) > MAX_DIVERGENCES:
        raise BadInput(f"A {n:,} × {m:,} table is too large for so many clusters: ask for fewer.")


def typed_labels(typed: ArrayLike, side: str, size: int, clusters: int) -> Ints:
    labels = np.array(typed, dtype=float).ravel()
    if len(labels) != size or set(labels.tolist()) != set(range(1, clusters + 1)):
        raise BadInput(
            f"The typed start needs a cluster for each of the {size:,} {side}s, using every "
            f"number from 1 to {clusters}: change it, clear it, or change the {side} clusters."
        )
    return labels.astype(np.intp) - 1
