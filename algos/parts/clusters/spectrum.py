"""The smallest eigenvalues of a graph's Laplacian, with vectors that every processor agrees on."""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from algos.core.arrays import Floats
from algos.parts.numbers.projection import oriented

DENSE = 300  # rows; with more, only the wanted eigenvectors are sought


def smallest(L: sparse.csr_array, degrees: Floats, count: int) -> tuple[Floats, Floats, int]:
    """Solves L v = λ D v: λ (count,) rising, v (n, count), and how many pieces the graph is in.

    Each piece has λ = 0, and any mixture of their vectors would do. Here each is constant on one
    piece, the largest first.
    """
    pieces, piece = connected_components(L, directed=False)
    found = []
    for rows in (
        np.flatnonzero(piece == p) for p in np.argsort(-np.bincount(piece), kind="stable")[:count]
    ):
        root = sparse.diags_array(degrees[rows] ** -0.5)
        S, wanted = root @ L[rows][:, rows] @ root, min(max(count - pieces, 0) + 1, len(rows))
        if len(rows) <= DENSE:
            values, vectors = linalg.eigh(S.toarray(), subset_by_index=(0, wanted - 1))
        else:
            values, vectors = eigsh(S.tocsc(), wanted, sigma=-1e-3, v0=np.cos(np.arange(len(rows))))
        for rank, at in enumerate(values.argsort()):
            v = np.zeros(len(degrees))
            v[rows] = root @ vectors[:, at] if rank else degrees[rows].sum() ** -0.5
            found.append((float(values[at]) if rank else 0.0, v))
    eigenvalues, columns = zip(*sorted(found, key=lambda pair: pair[0])[:count], strict=True)
    V = oriented(np.array(columns)).T * np.sqrt(degrees.sum())
    return np.array(eigenvalues), V.round(9), int(pieces)
