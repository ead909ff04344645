import tracemalloc
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import rel_entr

from algos import BadInput, fit
from algos.coclustering import coclustering, divergences, prototypes
from algos.parts.clusters.separation import mean_silhouette
from algos.parts.clusters.sparse_joint import as_joint
from algos.parts.evaluation.metrics import contingency
from tests.helpers import clumps

SIX = np.array(
    [[5, 5, 5, 0, 0, 0]] * 2 + [[0, 0, 0, 5, 5, 5]] * 2 + [[4, 4, 0, 4, 4, 4], [4, 4, 4, 0, 4, 4]]
)


def random_counts(seed):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.gamma(0.4, 2, (14, 11)))
    counts[np.arange(14), np.arange(14) % 11] += 1
    return counts


def dense_q(p, rows, columns):
    """q(x, y) = p(x̂, ŷ) p(x | x̂) p(y | ŷ), cell by cell."""
    q = np.zeros(p.shape)
    for x, y in np.ndindex(p.shape):
        same_row, same_column = rows == rows[x], columns == columns[y]
        q[x, y] = p[same_row][:, same_column].sum()
        q[x, y] *= p[x].sum() / p[same_row].sum() * p[:, y].sum() / p[:, same_column].sum()
    return q


def dense_divergences(p, q, labels, k):
    costs = np.full((len(p), k), np.inf)
    for j in set(labels.tolist()):
        prototype = q[labels == j][0] / q[labels == j][0].sum()
        costs[:, j] = rel_entr(p / p.sum(axis=1, keepdims=True), prototype).sum(axis=1) / np.log(2)
    return costs


def test_the_six_by_six_example(rng):
    start = {"row_start": [3, 1, 2, 2, 3, 3], "column_start": [1, 1, 2, 1, 2, 2]}
    steps = list(coclustering(SIX / 100, rng, k=3, column_clusters=2, restarts=1, **start))
    losses = [state.loss for _, state in steps[:4]]
    assert losses == pytest.approx([0.655652, 0.636723, 0.287412, 0.095702], abs=5e-7)
    label, last = steps[-1]
    assert label == "converged"
    assert [side.tolist() for side in last.labels] == [[0, 0, 1, 1, 2, 2], [0, 0, 0, 1, 1, 1]]


@pytest.mark.parametrize("seed", range(12))
def test_every_step_agrees_with_the_dense_definitions_and_the_loss_never_rises(seed):
    counts = random_counts(seed)
    p, joint, rng = counts / counts.sum(), as_joint(counts), np.random.default_rng(seed)
    steps = list(
        coclustering(counts, rng, k=2 + seed % 5, column_clusters=2 + seed % 4, restarts=1)
    )
    for (_, before), (label, state) in pairwise(steps):
        kl = rel_entr(p, dense_q(p, *state.labels)).sum() / np.log(2)
        assert state.loss == pytest.approx(kl, abs=1e-12)
        assert state.loss <= before.loss + 1e-12
        if label in ("rows", "columns"):
            side, q = state.side, dense_q(p, *before.labels)
            both = (p.T, q.T) if side else (p, q)
            costs = dense_divergences(*both, before.labels[side], state.table.shape[side])
            table = before.table.T if side else before.table
            ours = prototypes(table, joint.marginal[1 - side], before.labels[1 - side])
            assert divergences(joint.given[side], ours) == pytest.approx(costs, abs=1e-12)
            chosen = costs[np.arange(len(costs)), state.labels[side]]
            assert chosen == pytest.approx(costs.min(axis=1), abs=1e-9)
    assert steps[-1][1].converged
    assert steps[-1][1].table.sum(axis=0).all()
    assert steps[-1][1].table.sum(axis=1).all()


def test_mutual_information_agrees_with_scikit_learn(reference):
    counts = random_counts(0)
    nats = reference("sklearn.metrics").mutual_info_score(None, None, contingency=counts)
    assert as_joint(counts).information == pytest.approx(nats / np.log(2), abs=1e-12)


def test_the_silhouette_agrees_with_scikit_learn(reference):
    X, y = clumps(0)
    y[0] = 7
    D = np.linalg.norm(X[:, None] - X, axis=2)
    theirs = reference("sklearn.metrics").silhouette_score(X, y)
    assert mean_silhouette(D, y) == pytest.approx(theirs)


def test_restarts_keep_the_least_loss(rng):
    steps = list(coclustering(random_counts(1), rng, column_clusters=3, restarts=6))
    losses = [state.loss for label, state in steps if label == "converged"]
    assert steps[-1][1].loss == pytest.approx(min(losses))
    assert min(losses) < max(losses)


def test_a_table_far_too_large_to_be_dense_stays_sparse(rng):
    n = 40_000  # dense, it would take 12.8 GB
    rows = np.tile(np.arange(n), 2)
    counts = sparse.csr_array((np.ones(2 * n), (rows, np.r_[:n, rng.permutation(n)])))
    tracemalloc.start()
    fit(coclustering(counts, rng, restarts=1, max_rounds=2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60 * 2**20


@pytest.mark.parametrize(
    ("counts", "options", "cause"),
    [
        (-SIX, {}, "table of counts"),
        (SIX * [1, 1, 1, 1, 1, 0], {}, "empty ones"),
        (SIX, {"k": 7}, "only 6"),
        (SIX, {"row_start": [1, 2, 3]}, "each of the 6 rows"),
        (SIX, {"column_clusters": 2, "column_start": [1, 1, 1, 2, 2, 3]}, "from 1 to 2"),
    ],
)
def test_bad_input_is_named(counts, options, cause, rng):
    with pytest.raises(BadInput, match=cause):
        fit(coclustering(counts, rng, **options))


def test_classic3_is_sorted_into_its_three_collections(outside_data, rng):
    cells = pd.read_csv(outside_data / "classic3" / "matrix.csv")
    classes = pd.factorize(pd.read_csv(outside_data / "classic3" / "docs.csv")["label"])[0]
    counts = sparse.csr_array((cells["count"], (cells["doc"], cells["term"])))
    result = fit(coclustering(counts, rng, k=3, column_clusters=20, restarts=10))
    assert contingency(result.labels[0], classes).max(axis=1).sum() / len(classes) >= 0.98
