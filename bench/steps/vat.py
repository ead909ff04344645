"""No library has VAT. SciPy's single linkage finds the same tree, though not the order."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from algos.parts.numbers.distances import Pairwise
from algos.vat import vat
from bench.contest import (
    Contest,
    same,
)

ROWS = (500, 2_500, 5_000)


def contest(X, y):
    return Contest(
        lambda: vat(Pairwise(X)),
        [lambda: linkage(X, "single")],
        lambda ordering, merges: same(np.sort(ordering.link[1:]), merges[:, 2]),
    )
