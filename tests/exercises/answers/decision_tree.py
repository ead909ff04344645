import math

import numpy as np
import scipy.stats


class Loops:
    def gini(p):
        return sum(share * (1 - share) for share in p)

    def entropy(p):
        return sum(share * math.log2(1 / share) for share in p if share > 0)

    def gain(before, n_b, I_b):
        return before - sum(n / sum(n_b) * own for n, own in zip(n_b, I_b, strict=True))


class Arrays:
    def gini(p):
        return 1 - p @ p

    def entropy(p):
        return scipy.stats.entropy(p, base=2)

    def gain(before, n_b, I_b):
        return before - np.average(I_b, weights=n_b)


SLIPS = [
    ("entropy", "start", "gain", scipy.stats.entropy),
    ("entropy", "sweep", "gain", lambda p: -(p * np.log2(p)).sum()),
    ("gini", "start", "unequal", lambda p: 2 * p[0] * p[1]),
    ("gain", "compare", "", lambda before, n_b, I_b: before - I_b.mean()),
]
