import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from algos import fit
from algos.parts.clusters.thumbnail import shown_places
from algos.parts.numbers.distances import Pairwise
from algos.vat import representative, vat
from tests.helpers import clumps


def test_the_five_item_example():
    D = squareform([0.73, 0.19, 0.71, 0.16, 0.59, 0.12, 0.78, 0.55, 0.19, 0.74])
    assert (fit(vat(D)).order + 1).tolist() in ([2, 4, 3, 1, 5], [2, 4, 3, 5, 1], [5, 1, 3, 4, 2])


@pytest.mark.parametrize("seed", range(5))
def test_each_row_is_the_nearest_to_those_before_and_the_links_are_a_minimum_tree(seed):
    X, _ = clumps(seed, n=60, d=seed + 1)
    D, result = squareform(pdist(X)), fit(vat(Pairwise(X)))
    ordered = D[result.order][:, result.order]
    assert ordered[0].max() == D.max()
    assert result.link[1:] == pytest.approx([ordered[:r, r:].min() for r in range(1, 60)])
    assert result.link[1:] == pytest.approx(D[result.order[1:], result.parent[1:]])
    assert result.link.sum() == pytest.approx(minimum_spanning_tree(D).sum())


@pytest.mark.parametrize("decimals", [0, 6])  # whole numbers have ties and duplicates
@pytest.mark.parametrize("n", [70, 620])  # the larger is thinned
def test_ivat_is_the_single_link_cophenetic_distance(decimals, n):
    X = clumps(4, n=n)[0].round(decimals)
    result = fit(vat(Pairwise(X), ivat=True))
    shown = np.ix_(*[result.order[shown_places(n)]] * 2)
    np.testing.assert_allclose(result.image, squareform(pdist(X))[shown])
    np.testing.assert_allclose(result.paths, squareform(cophenet(linkage(X, "single")))[shown])


def test_a_sample_keeps_proportions_and_a_tiny_distant_cluster(rng):
    centre = np.repeat([0, 10, 100], [15_000, 4_997, 3])
    sample = representative(centre[:, None] + rng.normal(size=(20_000, 2)), 500, rng)
    assert len(set(sample)) == 500
    assert np.mean(centre[sample] == 0) == pytest.approx(0.75, abs=0.04)
    assert 100 in centre[sample]
