"""A growing tree's nodes one at a time, for the learner that tells of each choice.

No node's thresholds depend on another's, so the first node of a level to ask has them swept for
the whole level, or for as many of its nodes as there is room for.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from algos.core.arrays import Floats, runs
from algos.parts.trees.branch_sums import shares
from algos.parts.trees.groupings import Groups
from algos.parts.trees.growing import Frontier, Sapling
from algos.parts.trees.impurity import TIE
from algos.parts.trees.splits import Search

ROOM = 2**19  # nodes × features × classes that are swept together

Picks = tuple[tuple[int, int], ...]  # (node, the feature to take there if it ties for the best)


class Candidates(NamedTuple):
    """The best split by each of the m features that can split a node."""

    offered: Sequence[int]  # these features, and any that cannot
    features: list[int]
    p: Floats  # (K,): the node's class shares, or for a response its moments (2,)
    n_b: Floats  # (B, m): the branches' sizes; 0 where a split has fewer branches
    p_b: Floats  # (K, B, m), or (2, B, m)
    below: Floats  # (m,): the values on either side of a number's threshold
    above: Floats
    groups: dict[int, Groups]  # by feature, of those that are categories

    @property
    def has_numbers(self) -> bool:
        return len(self.groups) < len(self.features)

    def best_features(self, scores: Floats) -> list[int]:
        """The features that share the best of these scores (m,)."""
        each = scores.tolist()
        bar = max(each) - TIE
        return [f for f, score in zip(self.features, each, strict=True) if score >= bar]


class Siblings:
    """A run of one level's nodes."""

    def __init__(self, frontier: Frontier, nodes: range) -> None:
        self.frontier, self.nodes, self.layer = frontier, nodes, frontier.layer
        self.search, offered = frontier.search, self.layer.offered
        self.offered = None if offered is None else offered[:, nodes.start : nodes.stop]

    @cached_property
    def swept(self) -> tuple[Any, ...]:
        """Which features can split which nodes, and the level's arrays for `Candidates`."""
        search, offered = self.search, self.offered
        found = self.frontier.splits(self.nodes)
        features = np.arange(len(search.Xt))[:, None] if offered is None else offered
        _, p = shares(found.sums[:, :, 0].sum(axis=1), search.criterion)
        n_b, p_b = shares(found.sums, search.criterion)
        able = (found.costs < np.inf).T.tolist()
        return able, p, n_b, p_b, search.Xt[features, found.pairs], found.groups

    def candidates(self, node: int) -> Candidates | None:
        able, p, n_b, p_b, beside, groupings = self.swept
        i, offer = node - self.nodes.start, self.offered
        every = range(len(self.search.Xt)) if offer is None else offer[:, i].tolist()
        if not (places := [at for at, can in enumerate(able[i]) if can]):
            return None
        kept = slice(None) if len(places) == len(every) else places
        n_b, p_b, groups = n_b[:, kept, i], p_b[:, :, kept, i], {}
        if groupings:
            own = {j: groupings[at, i] for j, at in enumerate(places) if (at, i) in groupings}
            n_b, p_b = self.regrouped(n_b, p_b, {j: sums for j, (_, sums) in own.items()})
            groups = {every[places[j]]: codes for j, (codes, _) in own.items()}
        offered = every if offer is None else [f for f in every if f >= 0]
        below, above = beside[0, kept, i], beside[1, kept, i]
        features = [every[at] for at in places]
        rows = n_b / self.search.scale  # the search counts in far smaller units
        return Candidates(offered, features, p[:, i], rows, p_b, below, above, groups)

    def regrouped(self, n_b: Floats, p_b: Floats, sums: dict[int, Floats]) -> tuple[Floats, Floats]:
        """With these features' groups (S, B) in the place of their thresholds' two sides."""
        B, m = max((own.shape[1] for own in sums.values()), default=2), n_b.shape[1]
        sizes, within = np.zeros((B, m)), np.zeros((len(p_b), B, m))
        sizes[:2], within[:, :2] = n_b, p_b
        for j, own in sums.items():
            B = own.shape[1]
            sizes[:B, j], within[:, :B, j] = shares(own, self.search.criterion)
        return sizes, within


class WaitingNode:
    """A leaf, unless it is split before the next node is asked for."""

    def __init__(self, siblings: Siblings, i: int) -> None:
        self.siblings, self.i, self.layer = siblings, i, siblings.layer
        self.number = self.layer.first + i

    @property
    def may_split(self) -> bool:
        """Its rows disagree, and it is neither too deep nor too small."""
        return bool(self.siblings.frontier.splitting[self.i])

    @property
    def counts(self) -> Floats:
        counts: Floats = self.layer.mass[self.i]
        return counts

    @property
    def mean(self) -> float:
        return float(self.layer.means[self.i])

    def predicts(self, value: Any) -> None:
        self.layer.says[self.i] = value

    def best_splits(self) -> Candidates | None:
        """None if no feature can split it."""
        return self.siblings.candidates(self.i)

    def split(self, feature: int, splits: Candidates, thresholds: Floats | None) -> int:
        """Gives how many children it has."""
        tests, i, groups = self.layer.tests, self.i, splits.groups.get(feature)
        if groups:
            tests.groups[i] = groups
        elif thresholds is not None:
            tests.thresholds[i] = thresholds[splits.features.index(feature)]
        tests.features[i], tests.branches[i] = feature, (count := len(groups) if groups else 2)
        return count


def level_by_level(tree: Sapling) -> Iterator[WaitingNode]:
    search = tree.search
    search.keeps_sums = True
    together = max(1, ROOM // (len(search.Xt) * len(search.whole)))
    for frontier in tree.frontiers():
        for run in runs(frontier.level.L, together):
            siblings = Siblings(frontier, range(frontier.level.L)[run])
            for i in siblings.nodes:
                yield WaitingNode(siblings, i)


def picked(tied: Sequence[int], node: int, picks: Picks) -> int:
    """The first of the features that tie, unless another is picked for this node."""
    return next((f for at, f in reversed(picks) if at == node and f in tied), tied[0])


def shares_of_all(search: Search) -> Floats:
    """Each class's share of the rows (K,), or the moments (2,) of a response about its mean."""
    if search.K:
        return np.bincount(search.y) / len(search.y)
    return np.array([0.0, (search.y - search.y[0]).var()])
