import math

import numpy as np


class Loops:
    def assign(X, centroids):
        """Of centroids that tie, it takes the last."""
        return [
            min(reversed(range(len(centroids))), key=lambda j: math.dist(x, centroids[j]))
            for x in X
        ]

    def move(X, labels, k):
        groups = [[x for x, own in zip(X, labels, strict=True) if own == j] for j in range(k)]
        return [[sum(column) / len(g) for column in zip(*g, strict=True)] for g in groups]


class Arrays:
    def assign(X, centroids):
        return ((centroids**2).sum(1) - 2 * X @ centroids.T).argmin(1)

    def move(X, labels, k):
        member = np.eye(k)[labels]
        return member.T @ X / member.sum(0)[:, None]


SLIPS = [
    ("assign", "assign", "", lambda X, c: np.abs(X[:, None] - c).sum(2).argmin(1)),
    ("assign", "assign", "five", lambda X, c: ((X[:, None] - c)[..., :2] ** 2).sum(2).argmin(1)),
    ("move", "move", "", lambda X, y, k: [np.median(X[y == j], 0) for j in range(k)]),
    ("move", "move", "", lambda X, y, k: [X[y == j].sum(0) / (len(X) / k) for j in range(k)]),
]
