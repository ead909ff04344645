import math

import numpy as np
from scipy.special import softmax


class Loops:
    def responsibilities(log_p):
        r = np.zeros(log_p.shape)
        for i, column in enumerate(log_p.T):
            p = [math.exp(value - max(column)) for value in column]
            r[:, i] = [one / sum(p) for one in p]
        return r

    def maximise(X, r):
        pi, mu, Sigma = [], [], []
        for own in r:
            pi.append(sum(own) / len(X))
            mu.append(sum(w * x for w, x in zip(own, X, strict=True)) / sum(own))
            squares = (w * np.outer(x - mu[-1], x - mu[-1]) for w, x in zip(own, X, strict=True))
            Sigma.append(sum(squares) / sum(own))
        return pi, mu, Sigma


class Arrays:
    def responsibilities(log_p):
        return softmax(log_p, axis=0)

    def maximise(X, r):
        means = [np.average(X, 0, own) for own in r]
        return [r.mean(1), means, [np.atleast_2d(np.cov(X.T, aweights=w, ddof=0)) for w in r]]


def fixed_weights(X, r):
    return np.full(len(r), 1 / len(r)), *Arrays.maximise(X, r)[1:]


SLIPS = [
    ("responsibilities", "expect", "", lambda log_p: softmax(log_p, axis=1)),
    ("responsibilities", "expect", "", lambda log_p: log_p == log_p.max(0)),
    ("maximise", "start", "", fixed_weights),
    ("maximise", "maximise", "", lambda X, r: Arrays.maximise(X, r.round() + 1e-9)),
]
