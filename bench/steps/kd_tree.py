"""Building scikit-learn's or SciPy's KDTree and answering one query."""

from scipy import spatial
from sklearn import neighbors

from algos.kd_tree import kd_tree
from bench.search_trees import tree_contest

ROWS = (500, 5_000)


def contest(X, y):
    return tree_contest(X, kd_tree, neighbors.KDTree, spatial.KDTree)
