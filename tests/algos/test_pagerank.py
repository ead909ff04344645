import numpy as np
import pytest

from algos import fit, record
from algos.pagerank import pagerank

EXACT = {"tolerance": 1e-12, "max_rounds": 1000}


def test_the_spider_trap():
    links = [[0, 1, 1, 1], [1, 0, 0, 1], [0, 0, 1, 0], [0, 1, 1, 0]]
    assert 148 * fit(pagerank(links, damping=0.8, **EXACT)).r == pytest.approx([15, 19, 95, 19])


@pytest.mark.parametrize("seed", range(8))
def test_scores_are_networkxs_and_no_rank_is_lost(seed, reference):
    nx, rng = reference("networkx"), np.random.default_rng(seed)
    links = (rng.random((25, 25)) < 0.15) * rng.integers(1, 2 + 3 * (seed % 2), (25, 25))
    links[:3] = 0  # dead ends
    graph, run = (
        nx.from_numpy_array(links, create_using=nx.DiGraph),
        record(pagerank(links, **EXACT)),
    )
    assert run.result.r == pytest.approx([*nx.pagerank(graph, tol=1e-13, max_iter=999).values()])
    assert all(s.state.r.sum() == pytest.approx(1) for s in run.steps if s.label != "flow")
    hubs, authorities = nx.hits(graph, tol=1e-13)
    found = fit(pagerank(links, method="hits", **EXACT))
    assert found.hubs == pytest.approx([*hubs.values()], abs=1e-8)
    assert found.r == pytest.approx([*authorities.values()], abs=1e-8)
