import math
import statistics

import numpy as np
from scipy.stats import norm


class Loops:
    def priors(n_c):
        return [n / sum(n_c) for n in n_c]

    def count(x_j, y):
        pairs = list(zip(y, x_j, strict=True))
        return [[pairs.count((c, v)) for v in range(max(x_j) + 1)] for c in range(max(y) + 1)]

    def class_means(x_j, y, n_c):
        return [statistics.fmean(x_j[y == c]) for c in range(len(n_c))]

    def class_variances(x_j, y, n_c, mu, over):
        variance = statistics.variance if over == "sample" else statistics.pvariance
        return [variance(x_j[y == c].tolist()) for c in range(len(n_c))]

    def log_normal(x, mu, sigma2):
        return -((x - mu) ** 2) / (2 * sigma2) - math.log(math.sqrt(2 * math.pi * sigma2))


class Arrays:
    def priors(n_c):
        return n_c / np.sum(n_c)

    def count(x_j, y):
        return np.eye(y.max() + 1)[y].T @ np.eye(x_j.max() + 1)[x_j]

    def class_means(x_j, y, n_c):
        return x_j @ np.eye(len(n_c))[y] / n_c

    def class_variances(x_j, y, n_c, mu, over):
        return [x_j[y == c].var(ddof=over == "sample") for c in range(len(n_c))]

    def log_normal(x, mu, sigma2):
        return norm.logpdf(x, mu, np.sqrt(sigma2))


SLIPS = [
    ("priors", "prior", "unequal", lambda n_c: np.full(len(n_c), 1 / len(n_c))),
    ("count", "count", "categories", lambda x_j, y: Arrays.count(x_j, y) + 1),
    ("class_variances", "normal", "", lambda *given: np.sqrt(Arrays.class_variances(*given))),
    ("log_normal", "multiply", "", norm.logpdf),
]
