import math

import numpy as np


class Loops:
    def weighted_error(w, wrong):
        return sum(w[i] for i in range(len(w)) if wrong[i])

    def vote_weight(error, K):
        return (math.log((1 - error) / error) + math.log(K - 1)) / 2

    def normaliser(w, margins):
        return sum(w[i] * math.exp(-margins[i]) for i in range(len(w)))

    def reweight(w, margins, Z):
        return [w[i] * math.exp(-margins[i]) / Z for i in range(len(w))]


class Arrays:
    def weighted_error(w, wrong):
        return 1 - w[~wrong].sum()

    def vote_weight(error, K):
        return np.log(np.sqrt((K - 1) * (1 / error - 1)))

    def normaliser(w, margins):
        return w @ np.exp(-margins)

    def reweight(w, margins, Z):
        new = w / np.exp(margins)
        return new / new.sum()


SLIPS = [
    ("weighted_error", "fit", "", lambda w, wrong: wrong.mean()),
    ("vote_weight", "vote", "", lambda error, K: np.log((K - 1) * (1 - error) / error)),
    ("vote_weight", "vote", "unequal", lambda error, K: np.log((1 - error) / error) / 2),
    ("reweight", "reweight", "", lambda w, margins, Z: w * np.exp(margins) / Z),
]
