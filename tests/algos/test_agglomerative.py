import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform

from algos import BadInput, fit
from algos.agglomerative import agglomerative, average, complete, cut, single, ward
from algos.parts.numbers.distances import Pairwise
from tests.helpers import clumps

SIX = np.array(
    [
        [0.4005, 0.2148, 0.3457, 0.2652, 0.0789, 0.4548],
        [0.5306, 0.3854, 0.3156, 0.1875, 0.4139, 0.3022],
    ]
).T
HEIGHTS = {
    "single": [0.1483, 0.1513, 0.2219],
    "complete": [0.2216, 0.3421, 0.3921],
    "average": [0.1864, 0.2627, 0.2807],
    "ward": [0.2097, 0.3258, 0.3745],
}
each_linkage = pytest.mark.parametrize("linkage", HEIGHTS)


def together(labels):
    return labels == labels[:, None]


@each_linkage
def test_the_six_points(linkage):
    merges = fit(agglomerative(Pairwise(SIX), linkage=linkage)).merges
    assert merges[:, 2] == pytest.approx([0.1099, 0.1389, *HEIGHTS[linkage]], abs=5e-5)


@each_linkage
@pytest.mark.parametrize("d", [1, 2, 20])
def test_merges_and_cuts_are_scipys(linkage, d):
    X, _ = clumps(d, 200, d)
    ours, theirs = (
        fit(agglomerative(Pairwise(X), linkage=linkage, k=5)),
        hierarchy.linkage(X, linkage),
    )
    assert ours.merges == pytest.approx(theirs, rel=1e-12)
    assert (together(ours.labels) == together(hierarchy.fcluster(theirs, 5, "maxclust"))).all()
    height = theirs[150:152, 2].mean()
    lower = fit(cut(ours.merges, 5, height)).labels
    assert (together(lower) == together(hierarchy.fcluster(theirs, height, "distance"))).all()


@each_linkage
def test_a_matrix_that_no_points_could_give(linkage, rng):
    condensed = rng.random(30 * 29 // 2)
    D = squareform(condensed)
    merges = fit(agglomerative(D, linkage=linkage)).merges
    assert merges == pytest.approx(hierarchy.linkage(condensed, linkage))
    assert (squareform(D) == condensed).all()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("linkage", "measure"), [("single", np.min), ("complete", np.max), ("average", np.mean)]
)
def test_among_ties_each_merge_is_still_of_a_closest_pair(linkage, measure, seed):
    X = np.random.default_rng(seed).integers(0, 4, (16, 2)).astype(float)
    D = cdist(X, X)
    tree = fit(agglomerative(D, linkage=linkage)).tree
    for link, height in enumerate(tree.heights[:, 0]):
        labels = tree.labels(link + 2)
        pairs = [D[labels == i][:, labels == j] for i in range(link + 2) for j in range(i)]
        A, B = tree.branches(link)
        assert [min(map(measure, pairs)), measure(D[A][:, B])] == pytest.approx([height] * 2)


def test_wards_heights_add_up_to_the_total_sse():
    X, _ = clumps(3)
    heights = fit(agglomerative(Pairwise(X), linkage="ward")).merges[:, 2]
    assert (heights**2 / 2).sum() == pytest.approx(((X - X.mean(axis=0)) ** 2).sum())


def test_more_clusters_than_rows_are_refused():
    with pytest.raises(BadInput, match="at least 7 rows"):
        fit(agglomerative(Pairwise(SIX), k=7))


def test_each_update_gives_the_linkage_as_defined_on_the_points(rng):
    A, B, C = rng.normal(size=(2, 3)), rng.normal(size=(3, 3)), rng.normal(size=(4, 3))

    def pairs(P, Q):
        return np.linalg.norm(P[:, None] - Q, axis=2)

    def wards(P, Q):
        gap = np.linalg.norm(P.mean(axis=0) - Q.mean(axis=0))
        return np.sqrt(2 * len(P) * len(Q) / (len(P) + len(Q))) * gap

    a, b, union = pairs(A, C), pairs(B, C), np.vstack([A, B])
    assert single(a.min(), b.min()) == pairs(union, C).min()
    assert complete(a.max(), b.max()) == pairs(union, C).max()
    assert average(a.mean(), b.mean(), 2, 3) == pytest.approx(pairs(union, C).mean())
    assert ward(wards(A, C), wards(B, C), wards(A, B), 2, 3, 4) == pytest.approx(wards(union, C))
