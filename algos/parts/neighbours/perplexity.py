"""For each row, the width of bell that gives it a wanted number of neighbours."""

import numpy as np

from algos.core.arrays import Floats

ROUNDS = 50
WIDEST = 20.0  # the logarithm of a width is sought this far from that of the usual distance


def widths(D2: Floats, perplexity: float) -> Floats:
    """2σ² (n,), from squared distances (n, n), by Newton's method kept inside a bracket."""
    n = len(D2)
    gaps = D2[~np.eye(n, dtype=bool)].reshape(n, n - 1)
    gaps = gaps - gaps.min(axis=1, keepdims=True)
    unit = np.where(gaps.any(axis=1), gaps.mean(axis=1), 1)
    gaps /= unit[:, None]
    at, low, high, left = np.full(n, -1.5), np.full(n, -WIDEST), np.full(n, WIDEST), np.arange(n)
    for _ in range(ROUNDS):
        z = gaps[left] * np.exp(-at[left])[:, None]
        p = np.exp(-z)
        total, pz = p.sum(axis=1), p * z
        mean = pz.sum(axis=1) / total
        excess = np.log(total) + mean - np.log(perplexity)  # of the entropy
        slope = (pz * z).sum(axis=1) / total - mean**2
        high[left], low[left] = np.where(excess > 0, (at[left], low[left]), (high[left], at[left]))
        step = at[left] - excess / np.maximum(slope, 1e-12)
        step = np.where((low[left] < step) & (step < high[left]), step, (low + high)[left] / 2)
        unsettled = np.abs(excess) > 1e-7
        at[left[unsettled]] = step[unsettled]
        if not (left := left[unsettled]).size:
            break
    found: Floats = unit * np.exp(at)
    return found
