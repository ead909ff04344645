"""Choosing a tree's depth by cross-validation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from algos.core.steps import fit
from algos.parts.evaluation.folds import deal
from algos.parts.trees.growing import grow
from algos.parts.trees.impurity import TIE
from algos.parts.trees.splits import Search
from algos.parts.trees.tree_model import Tree

DEEPEST = 100
FOLDS = 5
TOO_FEW = 30  # rows, to tell one depth from another
ENOUGH = 2000  # rows held out; further folds would cost time and change little


def best_depth(search: Search, min_split: int, rng: Generator) -> int:
    """The depth with the least error on held-out rows; of those that tie, the greatest."""
    n = len(search.y)
    if n <= TOO_FEW:
        return DEEPEST
    folds, errors = deal(n, FOLDS, rng, search.y if search.K else None), np.zeros(DEEPEST)
    for fold in range(FOLDS):
        held = folds == fold
        tree = fit(grow(replace(search, weights=1.0 - held), DEEPEST, min_split))
        for depth, error in enumerate(errors_by_depth(tree, search, held.nonzero()[0])):
            errors[depth] += error
        if np.count_nonzero(folds <= fold) >= ENOUGH:
            break
    return 1 + int(np.flatnonzero(errors <= errors.min() * (1 + TIE))[-1])


def errors_by_depth(tree: Tree, search: Search, rows: Ints) -> Iterator[float]:
    """At depths 1, 2, …. A shallower tree is the top of a deeper one, so one tree serves all."""
    nodes, says, y, error = np.zeros(len(rows), np.intp), tree.says, search.y[rows], 0.0
    for depth in range(DEEPEST):
        if depth <= tree.depths[-1]:
            nodes = tree.onward(nodes, search.Xt[tree.features[nodes], rows])
            each: Floats = (says[nodes] - y) ** 2 if tree.regression else says[nodes] != y
            error = float(each.sum())
        yield error
