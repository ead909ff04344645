import numpy as np

SLOPES = {"sigmoid": lambda a: a * (1 - a), "tanh": lambda a: 1 - a * a, "relu": lambda a: a > 0}


class Loops:
    def weighted_sum(a, W, b):
        return [[sum(row * W[:, j]) + b[j] for j in range(len(b))] for row in a]

    def hidden_delta(a, f, W, delta):
        units = range(len(W))
        return [[SLOPES[f](a[r, j]) * sum(W[j] * delta[r]) for j in units] for r in range(len(a))]

    def gradients(a, delta):
        each = [np.outer(a[r], delta[r]) for r in range(len(a))]
        return sum(each) / len(a), sum(delta) / len(a)


class Arrays:
    def weighted_sum(a, W, b):
        return np.c_[a, np.ones(len(a))] @ np.r_[W, [b]]

    def hidden_delta(a, f, W, delta):
        return (W @ delta.T).T * SLOPES[f](a)

    def gradients(a, delta):
        return (a[:, :, None] * delta[:, None]).mean(0), delta.mean(0)


SLIPS = [
    ("weighted_sum", "forward", "", lambda a, W, b: a @ W),
    ("hidden_delta", "back", "", lambda a, f, W, delta: delta @ W.T),
    ("hidden_delta", "back", "tanh", lambda a, f, W, delta: a * (1 - a) * (delta @ W.T)),
    ("gradients", "gradient", "", lambda a, delta: (-a.T @ delta, -delta.sum(0))),
]
