"""A tree's subtrees, and counting their leaves and errors for all nodes at once."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints, Mask
from algos.parts.trees.tree_model import Tree, first_children


class Family(NamedTuple):
    """A tree's shape. A subtree of it is a mask `splits` (nodes,) of the nodes that still split."""

    parents: Ints  # (nodes,)
    branches: Ints  # (nodes,): how many children each has
    levels: list[slice]  # the nodes of each depth from 1 down
    walk: Ints  # (nodes,): depth first, so that every branch is one stretch of it
    starts: Ints  # (nodes,): where each node's stretch begins
    stops: Ints

    @classmethod
    def of(cls, tree: Tree) -> "Family":
        firsts = tree.depths.searchsorted(np.arange(1, tree.depths[-1] + 2)).tolist()
        parents, levels = tree.parents, list(map(slice, firsts, firsts[1:]))
        sizes = np.ones(len(parents), np.intp)
        for level in reversed(levels):
            np.add.at(sizes, parents[level], sizes[level].copy())
        earlier = sizes.cumsum() - sizes
        starts = 1 + earlier - earlier[tree.firsts[parents]]  # counted from its parent
        starts[0] = 0
        for level in levels:
            starts[level] += starts[parents[level]]
        return cls(parents, tree.branches, levels, starts.argsort(), starts, starts + sizes)

    def below(self, values: NDArray[Any], splits: Mask) -> Floats:
        """For each node, the sum of `values` (nodes,) over the splits at and under it."""
        running = np.zeros(len(splits) + 1)
        running[1:] = (values * splits).take(self.walk).cumsum()
        return running.take(self.stops) - running.take(self.starts)

    def leaves(self, splits: Mask) -> Floats:
        """How many leaves each node's branch has."""
        return 1 + self.below(self.branches - 1, splits)

    def ends(self, splits: Mask) -> Ints:
        """Where a row bound for each node now ends: there, or at a leaf above it."""
        ends = np.arange(len(splits))
        for level in self.levels:
            parents = self.parents[level]
            ends[level] = np.where(splits[parents], ends[level], ends[parents])
        return ends

    def topmost(self, splits: Mask, nodes: Ints) -> tuple[int, ...]:
        """Those of these nodes that lie under none of the others."""
        after = self.cut(splits, nodes.tolist())
        return tuple(t for t in nodes.tolist() if t == 0 or after[self.parents[t]])

    def bottom_up(self) -> list[int]:
        """The splits, each after all those under it."""
        nodes: list[int] = np.flatnonzero(self.branches)[::-1].tolist()
        return nodes

    def cut(self, splits: Mask, nodes: Collection[int]) -> Mask:
        """With these nodes made leaves."""
        splits = splits.copy()
        for node in nodes:
            splits[self.walk[self.starts[node] : self.stops[node]]] = False
        return splits


class Errors(NamedTuple):
    """What some rows make of each node: mistakes, or for a response squared errors."""

    as_leaf: Floats  # (nodes,): among the rows that reach it, if it were a leaf
    saved: Floats  # (nodes,): how many fewer there are for its own split

    @classmethod
    def of(cls, tree: Tree, X: Floats, y: NDArray[Any]) -> "Errors":
        says, parents, count = tree.says, tree.parents, len(tree.means)

        def errors(at: Ints, truth: NDArray[Any]) -> Floats:
            each = (says.take(at) - truth) ** 2 if tree.regression else says.take(at) != truth
            return np.asarray(each, dtype=float)

        at = tree.leaves(X)
        stopped = np.zeros(count) + np.bincount(at, errors(at, y), count)
        as_leaf = stopped.copy()
        while len(going := at.nonzero()[0]):  # every row climbs to the root
            at, y = parents.take(at.take(going)), y.take(going)
            as_leaf += np.bincount(at, errors(at, y), count)
        return cls(as_leaf, as_leaf - stopped - np.bincount(parents[1:], as_leaf[1:], count))

    def as_branch(self, family: Family, splits: Mask) -> Floats:
        """Among the rows that reach each node, with the splits that are left under it; (nodes,)."""
        return self.as_leaf - family.below(self.saved, splits)

    def total(self, splits: Mask) -> float:
        return float(self.as_leaf[0] - self.saved[splits].sum())


def trimmed(tree: Tree, splits: Mask) -> Tree:
    """The subtree as a tree of its own."""
    parents, tree = tree.parents, tree.cut(splits)
    reached = splits[parents]
    reached[0] = True
    while (reached > reached[parents]).any():
        reached &= reached[parents]
    kept, numbers = reached.nonzero()[0], (reached.cumsum() - 1).tolist()
    columns: tuple[NDArray[Any], ...] = (
        tree.mass,
        tree.means,
        tree.says,
        tree.depths,
        tree.features,
        tree.thresholds,
    )
    mass, means, says, depths, features, thresholds = (column[kept] for column in columns)
    groups = {numbers[node]: own for node, own in tree.groups.items() if reached[node]}
    branches = tree.branches[kept]
    firsts = first_children(branches)
    return Tree(
        mass, means, says, depths, features, thresholds, firsts, branches, groups, tree.regression
    )
