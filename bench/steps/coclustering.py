"""No reference library has this algorithm: scikit-learn's co-clustering is spectral.

Each row becomes a document of 20 words, from a vocabulary of 50 for each feature.
"""

import numpy as np
from scipy import sparse

from algos.coclustering import coclustering
from bench.contest import Contest


def contest(X, y):
    rng, words = np.random.default_rng(0), 50 * X.shape[1]
    documents = np.repeat(np.arange(len(y)), 20)
    drawn = rng.integers(words, size=len(documents))
    on_topic = rng.random(len(documents)) < 0.5
    drawn = np.where(on_topic, drawn // 4 * 4 + y[documents], drawn)
    used = np.unique(drawn, return_inverse=True)[1]
    counts = sparse.csr_array((np.ones(len(used)), (documents, used)))

    def ours():
        rng = np.random.default_rng(0)
        return coclustering(counts, rng, k=4, column_clusters=8, restarts=1, max_rounds=30)

    return Contest(ours)
