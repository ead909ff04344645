"""Spectral clustering: k-means on the eigenvectors of the neighbour graph's Laplacian."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy import sparse

from algos.core.arrays import Floats, Ints
from algos.core.checks import as_rows, distinct_rows
from algos.core.params import Whole, checked, evenly
from algos.core.steps import Steps, fit
from algos.kmeans import kmeans
from algos.parts.clusters.spectrum import smallest
from algos.parts.neighbours.neighbour_graph import nearest_others

PSEUDOCODE = """
link each row to its nearest neighbours    # graph
L = the degrees − the links                # laplacian
find L's smallest eigenvalues              # eigenvalues
their first k vectors are new coordinates  # embed
run k-means on those                       # cluster
"""
SHOWN = 8  # so many eigenvalues are found, even if fewer are used

K = Annotated[int, Whole("Clusters, k", "And as many eigenvectors.", 1, 20, evenly(1, 8))]
Neighbours = Annotated[
    int,
    Whole(
        "Neighbours", "How many others each row links to.", 1, 100, (1, 2, 3, 5, 7, 10, 15, 30, 60)
    ),
]


class Stage(NamedTuple):
    links: int


class Spectrum(NamedTuple):
    W: sparse.csr_array  # (n, n)
    degrees: Floats  # (n,)
    eigenvalues: Floats  # rising
    pieces: int  # of the graph
    embedded: Floats  # (n, k)
    centroids: Floats  # (k, k)
    labels: Ints  # (n,)


@checked
def spectral(
    X: ArrayLike, rng: Generator, *, k: K = 2, neighbours: Neighbours = 10
) -> Steps[Stage, Spectrum]:
    """Cluster the rows of X (n, d), by Shi and Malik's normalised cut."""
    X = as_rows(X)
    distinct_rows(X, k)
    W = affinities(nearest_others(X, neighbours)[0])
    now = Stage(W.nnz // 2)
    yield "graph", now

    degrees = W.sum(axis=1)
    L = laplacian(W, degrees)
    yield "laplacian", now

    eigenvalues, V, pieces = smallest(L, degrees, max(k + 1, SHOWN))  # L v = λ D v
    yield "eigenvalues", now

    embedded = V[:, :k]
    yield "embed", now

    found = fit(kmeans(embedded, rng, k=k, restarts=10))
    yield "cluster", now
    labels = found.labels.astype(np.intp)
    return Spectrum(W, degrees, eigenvalues, pieces, embedded, found.centroids, labels)


def affinities(N: Ints) -> sparse.csr_array:
    """W: 1 if two rows are each other's neighbours, ½ if only one's. N (n, m) -> (n, n)"""
    n, m = N.shape
    A = sparse.csr_array((np.ones(n * m), (np.repeat(np.arange(n), m), N.ravel())), (n, n))
    return sparse.csr_array((A + A.T) / 2)


def laplacian(W: sparse.csr_array, degrees: Floats) -> sparse.csr_array:
    """L = D − W, where D has the degrees (n,) on its diagonal. -> (n, n)"""
    return sparse.csr_array(sparse.diags_array(degrees) - W)
