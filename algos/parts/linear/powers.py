"""A polynomial in several features, and fitting every degree from one factorisation."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lstsq, qr

from algos.core.arrays import Floats
from algos.core.checks import LARGEST

FAR = 1e40  # powers stop growing here, so that far outside the data nothing overflows


class Polynomial(NamedTuple):
    degree: int
    middle: Floats  # (d,)
    reach: Floats  # (d,): half of each feature's range
    weights: Floats  # (1 + degree × d,): the constant, every feature's u, every u², …
    rank: int  # how many of the weights the rows determine

    def predict(self, X: Floats) -> Floats:
        """X (n, d) -> (n,)"""
        u = (X - self.middle) / self.reach
        y_hat = powers(u, self.degree) @ self.weights  # w0 + w1 u + w2 u² + …
        return np.clip(y_hat, -LARGEST, LARGEST)


class Design(NamedTuple):
    """Some rows, reduced once by QR to a small triangle that serves every degree."""

    middle: Floats
    reach: Floats
    mean: float
    R: Floats  # the terms, and last the centred response

    @classmethod
    def of(cls, X: Floats, y: Floats, degree: int) -> "Design":
        low, high = X.min(axis=0), X.max(axis=0)
        middle, reach = (low + high) / 2, np.where(high > low, (high - low) / 2, 1)
        table = np.vstack([powers((X - middle) / reach, degree).T, y - y.mean()]).T
        _, R = qr(table, overwrite_a=True, mode="raw")
        return cls(middle, reach, float(y.mean()), np.asarray(R, dtype=float))

    def least_squares(self, degree: int) -> Polynomial:
        """Where many weights fit equally well, the smallest."""
        count = 1 + degree * len(self.middle)
        weights, _, rank, _ = lstsq(
            self.R[:count, :count], self.R[:count, -1], 1e-12, lapack_driver="gelsy"
        )
        weights[0] += self.mean
        return Polynomial(degree, self.middle, self.reach, weights, int(rank))


def powers(U: Floats, degree: int) -> Floats:
    """(n, d) to (n, 1 + degree × d): 1, then U, U², …"""
    n, d = U.shape
    terms, u = np.ones((1 + degree * d, n)), np.ascontiguousarray(U.T).clip(-FAR, FAR)
    power, far = terms[:1], float(np.abs(u).max(initial=0)) > 100
    for p in range(degree):
        power = np.multiply(power, u, out=terms[1 + p * d : 1 + (p + 1) * d])
        if far:
            power.clip(-FAR, FAR, out=power)
    return terms.T
