from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algos import record
from algos.k_medoids import k_medoids
from tests.helpers import clumps


@pytest.mark.parametrize("seed", range(8))
def test_each_step_is_brute_forces_best_and_no_swap_is_left(seed, rng):
    X, _ = clumps(seed, 30)
    D = cdist(X, X, "cityblock")

    def cost(rows):
        return D[list(rows)].min(axis=0).sum()

    def best_swap(rows):
        return min(cost([*np.delete(rows, m), h]) for m, h in product(range(3), range(30)))

    rows = []
    for step in record(k_medoids(D, rng)).steps:
        if step.label == "build":
            assert step.state.cost == pytest.approx(min(cost([*rows, h]) for h in range(30)))
        elif step.label != "weigh":
            assert step.state.cost == pytest.approx(best_swap(rows))
        rows = step.state.rows
    assert step.state.labels.tolist() == D[rows].argmin(axis=0).tolist()
