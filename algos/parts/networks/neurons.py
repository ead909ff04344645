"""The formulas of one layer of a network, forward and backward.

n rows enter a layer from i units and leave it from j. δ is ∂loss/∂z.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, log_softmax
from scipy.special import log_expit as log_sigmoid

from algos.core.arrays import Floats

sigmoid: Callable[[Floats], Floats] = expit


def weighted_sum(a: Floats, W: Floats, b: Floats) -> Floats:
    """a (n, i), W (i, j), b (j,) -> z (n, j)"""
    return a @ W + b


def activate(z: Floats, f: str) -> Floats:
    """The function named f, of z (n, j). -> a (n, j)"""
    if f == "tanh":
        return np.tanh(z)
    if f == "sigmoid":
        return sigmoid(z)  # 1 / (1 + exp(−z))
    if f == "relu":
        return np.maximum(z, 0)
    return softmax(z) if f == "softmax" else z


def softmax(z: Floats) -> Floats:
    """Scores (n, K) -> probabilities (n, K)"""
    # Taking off the largest changes nothing, but prevents overflow.
    e = np.exp(z - z.max(axis=1, keepdims=True))
    p: Floats = e / e.sum(axis=1, keepdims=True)
    return p


def slope(a: Floats, f: str) -> Floats:
    """f′(z), written in terms of a = f(z). (n, j) -> (n, j)"""
    if f == "tanh":
        return 1 - a * a
    if f == "sigmoid":
        return a * (1 - a)
    return np.sign(a) if f == "relu" else np.ones_like(a)


def squared_error(a: Floats, t: Floats) -> float:
    """Half of it, as a mean over the rows. Outputs a (n, K), targets t (n, K)"""
    return float(np.sum((a - t) ** 2) / 2 / len(t))


def cross_entropy(z: Floats, t: Floats) -> float:
    """The mean of −ln p(true class). Output sums z (n, K), 0/1 targets t (n, K)

    It starts from z, since p may round to 0. With K = 1, p comes from a sigmoid.
    """
    if z.shape[1] == 1:
        return float(np.mean(-log_sigmoid(np.where(t == 1, z, -z))))
    ln_p = log_softmax(z, axis=1)
    return float(np.sum(-t * ln_p) / len(t))


def output_delta(a: Floats, t: Floats, f: str, squared: bool) -> Floats:
    """Outputs a (n, K) of the function f, targets t (n, K) -> δ (n, K)"""
    if squared:
        return slope(a, f) * (a - t)
    return a - t  # the logarithm cancels the output's own slope


def hidden_delta(a: Floats, f: str, W: Floats, delta: Floats) -> Floats:
    """Units with values a (n, j) feed, through W (j, k), units with delta (n, k). -> (n, j)"""
    return slope(a, f) * (delta @ W.T)


def gradients(a: Floats, delta: Floats) -> tuple[Floats, Floats]:
    """Of the mean loss. Inputs a (n, i), delta (n, j) -> ∂L/∂W (i, j), ∂L/∂b (j,)"""
    n = len(a)
    return a.T @ delta / n, delta.sum(axis=0) / n
