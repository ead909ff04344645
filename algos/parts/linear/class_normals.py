"""One multivariate normal distribution for each class."""

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.numbers.scatter import Spread, by_feature

FLOOR = 1e-8  # the least variance in any direction, as a share of the features' own


def by_class(X: Floats, y: Ints) -> list[Floats]:
    """Each class's rows. A class with none gets a row of zeros, and later a prior of 0."""
    groups = (X.compress(y == c, axis=0) for c in range(int(y.max()) + 1))
    return [by_feature(rows).T if len(rows) else np.zeros((1, X.shape[1])) for rows in groups]


def overall(sizes: Ints, means: Floats, scatters: Floats) -> tuple[Floats, Floats]:
    """Each feature's mean and variance (d,). Floors are set in the latter, so 0 becomes 1."""
    n, mean, scatter = Spread.joined(list(map(Spread, sizes.tolist(), means, scatters)))
    variances = scatter.diagonal() / n
    return mean, np.where(variances > 0, variances, 1.0)


def whitening(covariance: Floats, variances: Floats) -> tuple[Floats, int]:
    """W (d, d) with WᵀW = Σ⁻¹, and the number of directions in which Σ is singular.

    Those get a very small variance. If the means differ along one, it then decides, as it should;
    if not, as with a repeated feature, it has no say.
    """
    units = np.sqrt(variances)
    widths, axes = np.linalg.eigh(covariance / units / units[:, None])
    return (axes / np.sqrt(np.maximum(widths, FLOOR))).T / units, int((widths < FLOOR).sum())
