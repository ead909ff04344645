import math
from collections import Counter

import numpy as np
from scipy.spatial.distance import cdist


class Loops:
    def euclidean(q, X):
        return [math.dist(q, x) for x in X]

    def manhattan(q, X):
        return [sum(abs(a - b) for a, b in zip(q, x, strict=True)) for x in X]

    def vote(y, w):
        votes = Counter()
        for c, weight in zip(y, w, strict=True):
            votes[c] += weight
        return max(sorted(votes, reverse=True), key=votes.get)


class Arrays:
    def euclidean(q, X):
        return np.linalg.norm(X - q, axis=1)

    def manhattan(q, X):
        return cdist([q], X, "cityblock")[0]

    def vote(y, w):
        return np.bincount(y, w).argmax()


SLIPS = [
    ("euclidean", "measure", "", lambda q, X: ((X - q) ** 2).sum(1)),
    ("euclidean", "measure", "five", lambda q, X: np.hypot(*(X - q).T[:2])),
    ("manhattan", "measure", "manhattan", lambda q, X: abs((X - q).sum(1))),
    ("vote", "vary", "inverse-square", lambda y, w: np.bincount(y).argmax()),
]
