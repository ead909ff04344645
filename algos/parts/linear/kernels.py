"""The support vector machine's kernels, and tables of their values that stay small."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats
from algos.core.checks import BadInput
from algos.parts.numbers.distances import rough_squared
from algos.parts.numbers.exponentials import safe_exp

CACHED = 2**23  # kernel values kept, 64 MB


def polynomial_kernel(dot: Floats, gamma: float, degree: int) -> Floats:
    """K(x, z) from the products x·z, in any shape."""
    return bounded(gamma * dot + 1) ** degree


def rbf_kernel(squared_distance: Floats, gamma: float) -> Floats:
    """K(x, z) from the values ‖x − z‖², in any shape."""
    return safe_exp(-gamma * squared_distance)


def bounded(values: Floats) -> Floats:
    return np.clip(values, -1e30, 1e30)


class Kernel(NamedTuple):
    kind: str
    gamma: float
    degree: int

    def __call__(self, A: Floats, X: Floats) -> Floats:
        """Between each row of A (m, d) and each row of X (n, d); shape (m, n)."""
        if self.kind == "rbf":
            return rbf_kernel(rough_squared(A, X), self.gamma)
        return self.of_products(A @ X.T)

    def of_products(self, products: Floats) -> Floats:
        if self.kind == "linear":
            return products
        return polynomial_kernel(products, self.gamma, self.degree)

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X)) if self.kind == "rbf" else self.of_products((X**2).sum(axis=1))

    def sums(self, coefficients: Floats, A: Floats, X: Floats) -> Floats:
        """coefficients (r, m) @ K(A, X), a part of X at a time to save memory; shape (r, n)."""
        if self.kind == "linear":
            return coefficients @ A @ X.T
        parts = np.array_split(X, 1 + len(A) * len(X) // 2**17)
        return np.hstack([coefficients @ self(A, part) for part in parts])


def kernel_rows(kernel: Kernel, X: Floats) -> Callable[[int], Floats]:
    """Row i of the kernel matrix, worked out when first needed."""

    @lru_cache(max(2, CACHED // len(X)))
    def row(i: int) -> Floats:
        if kernel.kind == "rbf":
            return kernel(X[i : i + 1], X).ravel()
        # An update leaves its pair tied, and `@` rounds that tie differently on each processor.
        return kernel.of_products(np.einsum("nd,d->n", X, X[i]))

    return row


def chosen_kernel(X: Floats, kind: str, gamma: float, degree: int) -> Kernel:
    variance = float(X.var(axis=0).sum())
    kernel = Kernel(kind, gamma or 1 / (variance or 1.0), degree)
    if kind != "rbf" and 0 < variance < 1e-12 * X[0].dot(X[0]):
        raise BadInput(
            "The rows lie so far from 0 that their products hide their differences: scale the "
            "features."
        )
    if kernel.diagonal(X).max() >= 1e30:
        raise BadInput("The kernel's values are too large to work with: scale the features.")
    return kernel
