import math
from collections import defaultdict

import numpy as np
import pytest

from algos import fit, record
from algos.lsh import lsh, slot, slot_width
from tests.helpers import clumps


def key(hashes, x):
    return tuple(math.floor((sum(h.direction * x) + h.offset) / h.width) for h in hashes)


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_real_hash_tables_and_candidates_only_grow(seed):
    X, _ = clumps(seed, 150, 2 + seed)
    query = X[0] + 0.1
    run, candidates = record(lsh(X, query, np.random.default_rng(seed), k=4)), set()
    collected = (step.state for step in run.steps if step.label == "collect")
    for hashes, now in zip(run.result.tables, collected, strict=True):
        buckets = defaultdict(set)
        for i, x in enumerate(X):
            buckets[key(hashes, x)].add(i)
        candidates |= buckets[key(hashes, query)]
        assert set(np.flatnonzero(now.candidates)) == candidates
    assert run.result.rows.tolist() == sorted(candidates, key=lambda i: math.dist(X[i], query))[:4]


def test_two_rows_share_a_slot_as_often_as_theory_says(rng):
    """In the plane, rows r ≤ w apart share one with probability 1 − 2r / πw."""
    X = np.array([(0.0, 0), (0.6, 0.8)])
    runs = [fit(lsh(X, X[0], rng, k=1, tables=30, projections=12, width=4)) for _ in range(10)]
    hashes = [h for found in runs for table in found.tables for h in table]
    shared = np.mean([np.ptp(h.slots(X)) == 0 for h in hashes])
    assert shared == pytest.approx(1 - 2 / (np.pi * hashes[0].width), abs=0.03)


def test_a_far_query_finds_nothing(rng):
    found = fit(lsh(clumps(0)[0], [1e4, 1e4], rng))
    assert (found.measured, found.rows.tolist()) == (0, [])


def test_slots_by_hand():
    X = np.array([[-1.0, 7], [1, -7]])
    assert slot_width(X, 2) == 10
    assert slot(X, np.array([0.0, 1]), b=3, w=10).tolist() == [1, -1]
