import math

import numpy as np


def dot(a, b):
    return sum(u * v for u, v in zip(a, b, strict=True))


class Loops:
    def covariance(gaps):
        return [[dot(a, b) / (len(gaps) - 1) for b in gaps.T] for a in gaps.T]

    def turn(C, v):
        w = [dot(row, v) for row in C]
        return [one / math.hypot(*w) for one in w]

    def deflate(C, eigenvalue, v):
        d = range(len(v))
        return [[C[a][b] - eigenvalue * v[a] * v[b] for b in d] for a in d]

    def project(gaps, V):
        return [[dot(x, v) for v in V] for x in gaps]


class Arrays:
    def covariance(gaps):
        return np.cov(gaps, rowvar=False)

    def turn(C, v):
        return v @ C / np.sqrt(v @ C @ C @ v)

    def deflate(C, eigenvalue, v):
        return C - eigenvalue * v[:, None] * v

    def project(gaps, V):
        return np.einsum("id,md->im", gaps, V)


SLIPS = [
    ("covariance", "centre", "", lambda gaps: gaps.T @ gaps / len(gaps)),
    ("turn", "turn", "", lambda C, v: C @ v / abs(C @ v).sum()),
    ("deflate", "found", "", lambda C, eigenvalue, v: C - eigenvalue * (v @ v)),
]
