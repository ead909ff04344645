"""Growing one tree for weighted rows, a level at a time. Every tree learner here uses it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints, Mask
from algos.core.steps import Steps
from algos.parts.trees.groupings import Groups, branches_taken
from algos.parts.trees.impurity import TIE
from algos.parts.trees.levels import Level
from algos.parts.trees.splits import Search, Splits, Terms
from algos.parts.trees.tree_model import Tree, first_children


class Tests(NamedTuple):
    """What the L nodes of a level do."""

    features: Ints  # (L,): -1 at a leaf
    thresholds: Floats  # (L,): infinite at a leaf
    branches: Ints  # (L,)
    groups: dict[int, Groups]

    @classmethod
    def none(cls, L: int) -> "Tests":
        return cls(np.full(L, -1), np.full(L, np.inf), np.zeros(L, np.intp), {})


class Layer(NamedTuple):
    """What is kept of a level."""

    first: int  # the place in the tree of its first node
    mass: Floats  # (L, K)
    means: Floats  # (L,)
    says: NDArray[Any]  # (L,)
    tests: Tests
    offered: Ints | None = None  # (m, L) features, -1 where a node has fewer; None for all

    @classmethod
    def of(cls, search: Search, level: Level, first: int) -> "Layer":
        """With what its nodes say and test still to be filled in."""
        mass, means = search.summary(level)
        says = np.zeros(level.L, np.intp if search.K else float)
        return cls(first, mass, means, says, Tests.none(level.L))

    def offers(self, d: int) -> dict[int, Sequence[int]]:
        """The features that each node that splits could choose from, by its place in the tree."""
        nodes = self.tests.branches.nonzero()[0]
        places = (self.first + nodes).tolist()
        if self.offered is None:
            return dict.fromkeys(places, range(d))
        offers = self.offered.T.take(nodes, axis=0).tolist()
        return {
            place: few if few[0] >= 0 else few[few.count(-1) :]
            for place, few in zip(places, offers, strict=True)
        }


class Frontier(NamedTuple):
    """A level whose nodes wait for their tests."""

    search: Search
    level: Level
    layer: Layer
    terms: Terms | None  # None if no node may split
    splitting: Mask  # (L,): the nodes that may

    def predict(self) -> None:
        """Fill in what every node says."""
        layer = self.layer
        layer.says[:] = majority(layer.mass.T) if self.search.K else layer.means

    def splits(self, nodes: range | None = None) -> Splits:
        """Of all its nodes, or a run of them."""
        assert self.terms
        level, terms, offered = self.level, self.terms, self.layer.offered
        if nodes and len(nodes) < level.L:
            level, terms = level.part(nodes), terms._replace(mixed=terms.mixed[nodes])
            offered = None if offered is None else offered[:, nodes]
        found = self.search.splits(level, terms, offered)
        if offered is not None:
            found.costs[offered < 0] = np.inf
        return found


@dataclass
class Sapling:
    """A tree as it grows."""

    search: Search
    max_depth: int
    min_split: int = 2
    max_features: int = 0
    rng: Generator | None = None
    root: Level | None = None
    layers: list[Layer] = field(default_factory=list)

    def frontiers(self) -> Iterator[Frontier]:
        """Each depth in turn. Fill in its layer before asking for the next."""
        search, level, first = self.search, self.root or self.search.root(), 0
        while True:
            frontier = self.frontier(level, Layer.of(search, level, first))
            self.layers.append(layer := frontier.layer)
            yield frontier
            if not np.count_nonzero(layer.tests.branches):
                return
            level, first = parted(search.Xt, level, layer.tests), first + level.L

    def frontier(self, level: Level, layer: Layer) -> Frontier:
        search = self.search
        if len(self.layers) < self.max_depth:
            terms = search.terms(level, layer.mass, layer.means)
            splitting = terms.mixed & (level.sizes >= self.min_split)
            if np.count_nonzero(splitting):
                offered = on_offer(search, level, splitting, self.max_features, self.rng)
                return Frontier(search, level, layer._replace(offered=offered), terms, splitting)
        return Frontier(search, level, layer, None, np.zeros(level.L, bool))

    def grow(self) -> Steps[None, Tree]:
        """For a learner that only wants the tree. It can be cancelled between levels."""
        for frontier in self.frontiers():
            frontier.predict()
            if frontier.terms:
                take_best(frontier, frontier.terms.bar)
            yield "level", None
        return self.tree()

    def tree(self) -> Tree:
        return assembled(self.layers, self.search)

    def offers(self) -> dict[int, Sequence[int]]:
        d = len(self.search.Xt)
        return {node: few for layer in self.layers for node, few in layer.offers(d).items()}


def grow(
    search: Search, max_depth: int, min_split: int = 2, root: Level | None = None
) -> Steps[None, Tree]:
    return Sapling(search, max_depth, min_split, root=root).grow()


def majority(counts: Floats) -> Ints:
    """The commonest class; the first, if they tie. counts (K, ...) -> (...)"""
    commonest: Ints = counts.argmax(axis=0)
    return commonest


def random_features(features: Ints, m: int, rng: Generator) -> Ints:
    """For each of L nodes, m of its features, drawn afresh. (L, d) -> (L, m)"""
    shuffled: Ints = rng.permuted(features, axis=1)
    return shuffled[:, :m]


def on_offer(
    search: Search, level: Level, splitting: Mask, most: int, rng: Generator | None
) -> Ints | None:
    """For each node that may split, a random few of the features that vary among its rows."""
    d = len(search.Xt)
    if rng is None or not 0 < most < d:
        return None
    nodes = splitting.nonzero()[0]
    drawn, counts, ends = np.arange(d)[None].repeat(len(nodes), axis=0), [d], [len(nodes)]
    if len(search.ranking.repeating):
        varies = level.varying(search.ranking)[nodes]
        drawn = np.sort(np.where(varies, drawn, d))
        drawn[drawn == d] = -1
        counts, ends = stretches(varies.sum(axis=1))
    for count, start, end in zip(counts, [0, *ends], ends, strict=False):
        few = random_features(drawn[start:end, :count], most, rng)
        drawn[start:end, : few.shape[1]] = few
    offered = np.full((most, len(splitting)), -1)
    offered[:, nodes] = np.sort(drawn[:, :most]).T
    return offered


def stretches(values: Ints) -> tuple[list[int], list[int]]:
    """Each stretch of equal neighbours: its value, and where it ends."""
    lasts = np.diff(values, append=-1).nonzero()[0]
    return values[lasts].tolist(), (lasts + 1).tolist()


def take_best(frontier: Frontier, bar: float) -> None:
    """Give every node its best test at once. Of features that tie, the first is taken."""
    costs, pairs, _, groupings = frontier.splits()
    offered, tests = frontier.layer.offered, frontier.layer.tests
    least = np.minimum.reduce(costs)
    best = (costs <= least + TIE).argmax(axis=0)
    (nodes,) = (frontier.splitting & (least < bar)).nonzero()
    at = best.take(nodes)
    tests.features[nodes] = features = at if offered is None else offered[at, nodes]
    tests.thresholds[nodes] = frontier.search.ranking.between(features, pairs[:, at, nodes])
    tests.branches[nodes] = 2
    for (place, node), (groups, _) in groupings.items():
        if place == best[node] and tests.branches[node]:
            tests.groups[node], tests.branches[node] = groups, len(groups)


def parted(Xt: Floats, level: Level, tests: Tests) -> Level:
    """The next level: the rows of every node that splits, each in its child."""
    rows, nodes, branches = level.rows, level.nodes, tests.branches
    if np.count_nonzero(branches) < len(branches):
        going = (branches > 0).take(nodes).nonzero()[0]
        rows, nodes = rows.take(going), nodes.take(going)
    nodes = nodes[:1] if len(branches) == 1 else nodes  # one node is every row's
    values = Xt.take((tests.features * Xt.shape[1]).take(nodes) + rows)
    firsts = (np.add.accumulate(branches) - branches).take(nodes)
    children = firsts + branches_taken(tests.thresholds, tests.groups, nodes, values)
    return Level(rows, children, sum(branches.tolist()))


def assembled(grown: Sequence[Layer], search: Search) -> Tree:
    columns = zip(
        *((each.mass, each.means, each.says, *each.tests[:3]) for each in grown), strict=True
    )
    mass, means, says, features, thresholds, branches = map(np.concatenate, columns)
    depths = np.arange(len(grown)).repeat([len(each.means) for each in grown])
    groups = {each.first + n: own for each in grown for n, own in each.tests.groups.items()}
    firsts = first_children(branches)
    return Tree(
        mass, means, says, depths, features, thresholds, firsts, branches, groups, not search.K
    )
