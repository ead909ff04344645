"""Against the reference's default, Barnes and Hut's approximation, for as many rounds."""

import numpy as np
from sklearn.manifold import TSNE

from algos.parts.neighbours.neighbour_graph import nearest_others
from algos.tsne import tsne
from bench.contest import Contest

ROWS = (500, 1_000)


def contest(X, y):
    def check(ours, theirs):
        maps = (nearest_others(Y, 10)[0] for Y in (ours.Y, theirs.embedding_))
        assert np.mean([len(set(a) & set(b)) for a, b in zip(*maps, strict=True)]) > 4
        assert ours.kl < 1.1 * theirs.kl_divergence_

    def theirs():
        return TSNE(max_iter=400, random_state=0).fit(X)

    return Contest(lambda: tsne(X, np.random.default_rng(0)), [theirs], check)
