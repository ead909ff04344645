import math

import numpy as np


class Loops:
    def single(d_a, d_b):
        return list(map(min, d_a, d_b))

    def complete(d_a, d_b):
        return list(map(max, d_a, d_b))

    def average(d_a, d_b, n_a, n_b):
        return [(n_a * a + n_b * b) / (n_a + n_b) for a, b in zip(d_a, d_b, strict=True)]

    def ward(d_a, d_b, d_ab, n_a, n_b, n):
        return [
            math.sqrt(((n_a + c) * a * a + (n_b + c) * b * b - c * d_ab**2) / (n_a + n_b + c))
            for a, b, c in zip(d_a, d_b, n, strict=True)
        ]


class Arrays:
    """By Lance and Williams' coefficients."""

    def single(d_a, d_b):
        return (d_a + d_b - abs(d_a - d_b)) / 2

    def complete(d_a, d_b):
        return (d_a + d_b + abs(d_a - d_b)) / 2

    def average(d_a, d_b, n_a, n_b):
        return np.average([d_a, d_b], 0, [n_a, n_b])

    def ward(d_a, d_b, d_ab, n_a, n_b, n):
        a, b, beta = np.array([n_a + n, n_b + n, -n]) / (n_a + n_b + n)
        return np.sqrt(a * d_a**2 + b * d_b**2 + beta * d_ab**2)


SLIPS = [
    ("single", "merge", "single", np.maximum),
    ("average", "merge", "average", lambda d_a, d_b, n_a, n_b: (d_a + d_b) / 2),
    ("ward", "merge", "ward", lambda *given: Arrays.ward(*given) ** 2),
]
