"""Against the reference's default, Barnes and Hut's approximation, for as many rounds."""

import numpy as np
from sklearn.manifold import TSNE, trustworthiness

from algos.tsne import tsne
from bench.contest import Contest

ROWS = (500, 1_000)


def contest(X, y):
    def check(ours, theirs):
        assert trustworthiness(X, ours.Y) > trustworthiness(X, theirs.embedding_) - 0.03
        assert ours.kl < 1.1 * theirs.kl_divergence_

    def theirs():
        return TSNE(max_iter=400, random_state=0).fit(X)

    return Contest(lambda: tsne(X, np.random.default_rng(0)), [theirs], check)
