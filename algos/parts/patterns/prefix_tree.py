"""The FP-tree's nodes, and the baskets in the order in which they enter it."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy import sparse

from algos.core.arrays import Ints
from algos.parts.patterns.itemsets import Itemset, within_limit

MAX_ENTRIES = 2_000_000  # frequent items in all the baskets; each may become a node
ROOT = 0


class Tree:
    """A node is a number. As objects, they would keep Python's garbage collector busy."""

    def __init__(self) -> None:
        self.paths: list[Itemset] = [()]  # each node's items, from the root down to it
        self.counts = [0]
        self.children: list[dict[int, int]] = [{}]  # by their items
        self.header: dict[int, list[int]] = defaultdict(list)  # each item's nodes

    def add(self, parent: int, item: int) -> None:
        node = self.children[parent][item] = len(self.paths)
        self.paths.append((*self.paths[parent], item))
        self.counts.append(0)
        self.children.append({})
        self.header[item].append(node)


def in_order(holds: sparse.csr_array, order: Ints) -> list[Itemset]:
    """Each basket's items that are in `order`, as their places there, rising."""
    kept = holds[:, order]
    within_limit(kept.nnz, MAX_ENTRIES, "frequent items in all the baskets")
    kept.sort_indices()
    places = np.asarray(kept.indices).tolist()
    return [tuple(places[a:b]) for a, b in pairwise(kept.indptr.tolist())]
