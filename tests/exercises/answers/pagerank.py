import numpy as np


class Loops:
    def flow(r, source, target, share):
        flowed = [0.0] * len(r)
        for i, j, part in zip(source, target, share, strict=True):
            flowed[j] += r[i] * part
        return flowed

    def teleport(flowed, stranded, total, beta):
        n = len(flowed)
        return [beta * f + beta * stranded / n + (1 - beta) * total / n for f in flowed]


class Arrays:
    def flow(r, source, target, share):
        M = np.zeros((len(r), len(r)))
        M[target, source] = share
        return M @ r

    def teleport(flowed, stranded, total, beta):
        return beta * flowed + (total - beta * (total - stranded)) / len(flowed)


SLIPS = [
    ("flow", "flow", "", lambda r, source, target, share: np.bincount(target, r[source], len(r))),
    ("flow", "flow", "", lambda r, s, t, share: np.bincount(s, r[t] * share, len(r))),
    ("teleport", "teleport", "", lambda f, stranded, total, beta: beta * f + (1 - beta) / len(f)),
]
