"""The FP-tree's nodes, and the baskets in the order in which they enter it."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy import sparse

from algos.core.arrays import Ints
from algos.parts.patterns.itemsets import Itemset, within_limit

MAX_ENTRIES = 2_000_000  # frequent items in all the baskets; each may become a node


class Node:
    __slots__ = ("children", "count", "path")

    def __init__(self, path: Itemset) -> None:
        self.path, self.count = path, 0  # the items from the root down to it
        self.children: dict[int, Node] = {}


class Tree:
    def __init__(self) -> None:
        self.root = Node(())
        self.header: dict[int, list[Node]] = defaultdict(list)  # each item's nodes


def in_order(holds: sparse.csr_array, order: Ints) -> list[Itemset]:
    """Each basket's items that are in `order`, as their places there, rising."""
    kept = holds[:, order]
    within_limit(kept.nnz, MAX_ENTRIES, "frequent items in all the baskets")
    kept.sort_indices()
    places = np.asarray(kept.indices).tolist()
    return [tuple(places[a:b]) for a, b in pairwise(kept.indptr.tolist())]
