"""Splitting by a category: a branch for each, or the best two groups of them."""

from collections.abc import Mapping

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.parts.trees.branch_sums import impurity_left, shares
from algos.parts.trees.impurity import TIE

MULTIWAY = ("gain", "ratio")  # ID3 and C4.5 give each category a branch; CART's splits are binary
MAX_EXHAUSTIVE = 10  # categories up to which every grouping into two is tried
CODES = 2**32  # more than any feature has categories

Groups = tuple[tuple[int, ...], ...]  # each branch's category codes


def grouped(
    values: Floats, terms: Ints, criterion: str, min_leaf: int
) -> tuple[Groups, Floats] | None:
    """The groups and their sums (S, branches), from m rows' codes (m,) and terms (S, m)."""
    order = values.argsort()
    counts = np.bincount(values.astype(np.intp))
    codes = counts.nonzero()[0]
    if len(codes) < 2:
        return None
    counts = counts[codes]
    firsts = counts.cumsum() - counts
    sums = np.add.reduceat(terms.take(order, axis=1), firsts, axis=1).astype(float)
    if criterion in MULTIWAY:
        groups = tuple((code,) for code in codes.tolist())
        return (groups, sums) if counts.min() >= min_leaf else None
    first = halved(sums, counts, criterion, min_leaf)
    if first is None:
        return None
    sides = np.column_stack([sums[:, side].sum(axis=1) for side in (first, ~first)])
    return (tuple(codes[first].tolist()), tuple(codes[~first].tolist())), sides


def halved(sums: Floats, counts: Ints, criterion: str, min_leaf: int) -> Mask | None:
    """Which of L categories go with the first, from their sums (S, L) and row counts (L,).

    Many categories are put in order of their mean, or of each class's share, and cut once.
    For a response or two classes that finds the best grouping (Breiman and others), unless
    `min_leaf` forbids it.
    """
    L, table = len(counts), np.vstack([sums, counts])
    if L <= MAX_EXHAUSTIVE:
        members = np.arange(1, 2**L - 1, 2)[:, None] >> np.arange(L) & 1
        left = table @ members.T
    else:
        _, by = shares(sums, criterion)
        orders = (by[:1] if criterion == "variance" else by).argsort(axis=1, kind="stable")
        left = table[:, orders[:, :-1]].cumsum(axis=2).reshape(len(table), -1)
    right = table.sum(axis=1, keepdims=True) - left
    if criterion != "variance":
        right = np.maximum(right, 0)  # rounding must not leave a negative weight
    after = impurity_left(np.stack([left[:-1], right[:-1]], axis=1), criterion)
    after[np.minimum(left[-1], right[-1]) < min_leaf] = np.inf
    if after.min() == np.inf:
        return None
    best = int((after <= after.min() + TIE).argmax())
    if L <= MAX_EXHAUSTIVE:
        side = members[best]
    else:
        side = orders[best // (L - 1)].argsort() <= best % (L - 1)
    first: Mask = side == side[0]
    return first


def branches_taken(
    thresholds: Floats, groups: Mapping[int, Groups], nodes: Ints, values: Floats
) -> Ints | Mask:
    """The branch that each value (m,) takes at its node, which has a threshold or else groups.

    A category that no training row there had gets -1.
    """
    above = values > thresholds.take(nodes)
    if not groups:
        return above
    here = [node for node in np.bincount(nodes).nonzero()[0].tolist() if node in groups]
    if not here:
        return above
    known = sorted(
        (node * CODES + code, branch)
        for node in here
        for branch, codes in enumerate(groups[node])
        for code in codes
    )
    keys, branches = np.array([(-2, -1), *known]).T.copy()
    asked = nodes * CODES + values.clip(-1, CODES - 1).round().astype(np.intp)
    at = keys.searchsorted(asked, "right") - 1
    by_category = np.bincount(here, minlength=len(thresholds)).take(nodes)
    return np.where(by_category, np.where(keys.take(at) == asked, branches.take(at), -1), above)
