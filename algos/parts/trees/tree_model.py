"""A grown tree: a table with a row for each node, level by level, and the root first."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints, Mask
from algos.parts.trees.groupings import Groups, branches_taken
from algos.parts.trees.impurity import TINY

STRIDE = 4  # levels that rows descend before those that have arrived are set aside


class Node(NamedTuple):
    mass: tuple[float, ...]  # each class's weight among its rows; for a response, their weight
    depth: int = 0
    feature: int = -1
    threshold: float = 0.0
    children: range = range(0)  # places in the tree's list: at or below the threshold, above it
    groups: Groups = ()  # each child's categories, instead of a threshold
    mean: float = 0.0  # of a response

    def branches(self, values: Floats) -> Ints:
        """The branch that each value takes; -1 for a category that no training row here had."""
        groups = {0: self.groups} if self.groups else {}
        taken = branches_taken(np.array([self.threshold]), groups, _ROOT, values)
        return taken.astype(np.intp)


_ROOT = np.zeros(1, np.intp)


@dataclass(eq=False)
class Tree:
    __slots__ = ("__dict__", "_nodes")  # a slot keeps the cache out of a tree's copies

    mass: Floats  # (nodes, K): class weights; for a response (nodes, 1), the rows' weight
    means: Floats  # (nodes,): of a response
    says: NDArray[Any]  # (nodes,): that mean, or the heaviest class
    depths: Ints
    features: Ints  # -1 at a leaf
    thresholds: Floats  # infinite at a leaf
    firsts: Ints  # the first child; a leaf leads to itself
    branches: Ints  # how many children there are
    groups: dict[int, Groups]  # of the nodes that split by a category
    regression: bool = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.nodes == other.nodes

    @property
    def nodes(self) -> list[Node]:
        """The table's rows. They cost more to make than the tree, so they wait to be asked for."""
        if not hasattr(self, "_nodes"):
            self._nodes = self._rows()
        return self._nodes

    def _rows(self) -> list[Node]:
        numeric = self.branches > 0
        numeric[list(self.groups)] = False
        firsts = self.firsts * (self.branches > 0)
        return list(
            map(
                Node,
                map(tuple, self.mass.tolist()),
                self.depths.tolist(),
                self.features.tolist(),
                np.where(numeric, self.thresholds, 0.0).tolist(),
                map(range, firsts.tolist(), (firsts + self.branches).tolist()),
                [self.groups.get(index, ()) for index in range(len(firsts))],
                self.means.tolist(),
            )
        )

    @property
    def parents(self) -> Ints:
        """Each node's parent; the root is its own."""
        return np.concatenate([_ROOT, np.arange(len(self.branches)).repeat(self.branches)])

    def leaves(self, X: Floats) -> Ints:
        """The leaf that each row of X (n, d) reaches; shape (n,).

        A row whose category has no branch stops at that node, and takes its prediction.
        """
        reached, depth = self.onward(_ROOT, X[:, self.features[0]]), int(self.depths[-1])
        for top in range(1, depth, STRIDE):
            rows = self.branches.take(reached).nonzero()[0]
            nodes, (cells, down, across) = reached.take(rows), _flattened(X)
            starts, columns = rows * down, self.features * across
            for _ in range(min(STRIDE, depth - top)):
                nodes = self.onward(nodes, cells.take(starts + columns.take(nodes)))
            reached[rows] = nodes
        return reached

    def onward(self, nodes: Ints, values: Floats) -> Ints:
        """Where rows go next from these nodes, given their values of the features tested there."""
        taken = branches_taken(self.thresholds, self.groups, nodes, values)
        children: Ints = self.firsts.take(nodes) + taken
        return np.where(taken < 0, nodes, children) if self.groups else children

    def predict(self, X: Floats) -> NDArray[Any]:
        return self.says.take(self.leaves(X))

    def probabilities(self, X: Floats) -> Floats:
        shares: Floats = self.mass / (self.mass.sum(axis=1, keepdims=True) + TINY)
        return shares.take(self.leaves(X), axis=0)

    def cut(self, splits: Mask) -> "Tree":
        """With only these nodes (nodes,) splitting. Those that are cut off keep their places."""
        return Tree(
            self.mass,
            self.means,
            self.says,
            self.depths,
            np.where(splits, self.features, -1),
            np.where(splits, self.thresholds, np.inf),
            np.where(splits, self.firsts, np.arange(len(splits))),
            self.branches * splits,
            {node: groups for node, groups in self.groups.items() if splits[node]},
            self.regression,
        )


def _flattened(X: Floats) -> tuple[Floats, int, int]:
    """Its cells, uncopied if they can be, and the steps to the next row and the next column."""
    return (X.T.ravel(), 1, len(X)) if X.flags.f_contiguous else (X.ravel(), X.shape[1], 1)


def first_children(branches: Ints) -> Ints:
    """In a table that has the nodes level by level, from how many children each has."""
    firsts = np.add.accumulate(branches) - branches + 1
    return np.where(branches, firsts, np.arange(len(branches)))


def is_pure(node: Node) -> bool:
    return len(node.mass) - node.mass.count(0) < 2
