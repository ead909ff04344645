"""What a node had to choose from, and the arithmetic of each choice."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.parts.trees.branch_sums import shares
from algos.parts.trees.groupings import Groups
from algos.parts.trees.impurity import TIE, entropy, measure
from algos.parts.trees.levels import Level
from algos.parts.trees.splits import Search, Terms
from algos.tree import Growth, Node, Tree
from stepmine.lessons.kit.arithmetic import MAX_TERMS, enough_digits, summed, worked
from stepmine.lessons.kit.rules import Wording
from viz.names import short
from viz.scene import Line
from viz.text import num

MEASURES = {"gini": "Gini impurity", "variance": "variance"}  # the others use entropy


class Split(NamedTuple):
    feature: int
    threshold: float  # rows at or below it take the first branch
    groups: Groups  # instead of a threshold
    sums: Floats  # (K, branches): the rows of each class; for a response (1, branches)


class Candidate(NamedTuple):
    """One feature's best split."""

    split: Split
    sizes: list[int]  # of its branches
    before: float  # the node's impurity
    impurities: list[float]  # its branches'
    after: float  # their weighted mean
    gain: float
    information: float
    score: float  # the gain, or the gain ratio


class Sweep(NamedTuple):
    """Every threshold that one feature allows at one node."""

    feature: int
    thresholds: Floats
    gains: Floats


class Surveyor:
    """Looks again, with the algorithm's own search, at the nodes that are shown."""

    def __init__(self, search: Search, tree: Tree, words: Wording) -> None:
        self.search, self.tree, self.words = search, tree, words
        self.parents, self.ratio = tree.parents, search.criterion == "ratio"
        self.measure = MEASURES.get(search.criterion, "entropy")
        self.score = "gain ratio" if self.ratio else "gain"
        self.rows: dict[int, Ints] = {0: np.arange(len(search.y))}
        self.known: dict[int, list[Candidate]] = {}
        self.ties: dict[int, list[int]] = {}
        self.sweeps: dict[tuple[int, int], Sweep] = {}

    def members(self, index: int) -> Ints:
        """The places among the training rows of those that reach this node."""
        if index not in self.rows:
            parent = int(self.parents[index])
            rows, node = self.members(parent), self.tree.nodes[parent]
            branches = node.branches(self.search.Xt[node.feature, rows])
            self.rows[index] = rows[branches == index - node.children[0]]
        return self.rows[index]

    def within(self, index: int) -> tuple[Level, Terms]:
        level = Level.root(self.members(index))
        return level, self.search.terms(level, *self.search.summary(level))

    def candidates(self, now: Growth) -> list[Candidate]:
        """In the order of the features; one that cannot split the node is left out."""
        if now.node not in self.known:
            offered = np.array(now.offered)[:, None]
            costs, pairs, _, groups = self.search.splits(*self.within(now.node), offered)
            thresholds = self.search.ranking.between(offered, pairs).ravel().tolist()
            self.ties[now.node] = offered[costs <= costs.min() + TIE].tolist()
            self.known[now.node] = [
                self.scored(
                    now.node, f, thresholds[at], groups[at, 0][0] if (at, 0) in groups else ()
                )
                for at, f in enumerate(now.offered)
                if costs[at, 0] < np.inf
            ]
        return self.known[now.node]

    def tied(self, now: Growth) -> Sequence[int]:
        """During the sweep, the features that the comparison will find to tie."""
        self.candidates(now)
        return now.tied or self.ties[now.node]

    def chosen(self, now: Growth) -> Candidate:
        feature = self.tree.nodes[now.node].feature
        return next(c for c in self.candidates(now) if c.split.feature == feature)

    def ranked(self, now: Growth) -> list[Candidate]:
        """The best first; those that tie for it in the order of the features."""
        tied = self.tied(now)
        return sorted(
            self.candidates(now), key=lambda c: -np.inf if c.split.feature in tied else -c.score
        )

    def swept(self, now: Growth) -> list[Candidate]:
        """The numbers whose best thresholds gain most, the best first."""
        numbers = [c for c in self.ranked(now) if not c.split.groups]
        return sorted(numbers, key=lambda c: -c.gain) if self.ratio else numbers

    def scored(self, index: int, feature: int, threshold: float, groups: Groups = ()) -> Candidate:
        search, rows, count = self.search, self.members(index), len(groups) or 2
        test = Node((), threshold=threshold, groups=groups)
        branches, y = test.branches(search.Xt[feature].take(rows)), search.y.take(rows)
        sizes = np.bincount(branches)
        sums, means = search.summary(Level(rows, branches, len(sizes)))
        if search.K:
            n, p = shares(np.vstack([sums.sum(axis=0), sums]).T, search.criterion)
            totals = n * measure(search.criterion)(p)
        else:
            squares = np.bincount(branches, (y - means[branches]) ** 2, count)
            totals = np.append(((y - self.tree.means[index]) ** 2).sum(), squares)
        tie = TIE * (len(rows) if search.K else totals[0])
        totals[totals <= tie] = 0
        before, *impurities = (totals / np.append(len(rows), sizes)).tolist()
        after = float(totals[1:].sum()) / len(rows)
        gain = before - after if (before - after) * len(rows) > tie else 0.0
        information = float(entropy(sizes / len(rows)))
        return Candidate(
            Split(feature, 0.0 if groups else threshold, groups, sums.T),
            sizes.tolist(),
            before,
            impurities,
            after,
            gain,
            information,
            gain / information if self.ratio else gain,
        )

    def sweep(self, index: int, feature: int) -> Sweep:
        if (index, feature) not in self.sweeps:
            search, (level, terms) = self.search, self.within(index)
            (lines,) = level.lined_up(
                search.ranking, np.array([[feature]]), 1, None, search.min_leaf
            )
            after = search.costs(lines.both_sides(terms.values))
            drops = np.maximum(after[-1] - after[:-1], 0)  # the last cut parts nothing
            spread = 1.0 if search.K else search.y[level.rows].var()
            thresholds = search.ranking.between(feature, lines.beside(lines.parting))
            # Only one node's are kept, since each is as long as its rows.
            self.sweeps = {key: own for key, own in self.sweeps.items() if key[0] == index}
            self.sweeps[index, feature] = Sweep(feature, thresholds, drops * spread)
        return self.sweeps[index, feature]

    def nearest(self, index: int, feature: int, value: float) -> Candidate:
        """The split at the first threshold above `value`, or else the last."""
        thresholds = self.sweep(index, feature).thresholds
        at = min(int(thresholds.searchsorted(value)), len(thresholds) - 1)
        return self.scored(index, feature, float(thresholds[at]))

    def branch(self, split: Split, b: int) -> str:
        return self.words.branch(split.feature, split.threshold, split.groups, b)

    def written(self, name: str, sums: Floats, value: float, digits: int) -> Line:
        """An impurity from the counts."""
        line = partial(worked, name, value=value, result=num(value, digits))
        if self.measure == "variance":
            return line(f"{num(value * sums[0], digits + 1)} / {sums[0]:.0f}")
        counts, n = np.sort(sums[sums > 0])[::-1] if len(sums) > 3 else sums[sums > 0], sums.sum()
        shown = 2 if len(counts) > 3 else 3
        shares, rest = [f"{count:.0f}/{n:.0f}" for count in counts[:shown]], counts[shown:] / n
        if self.measure == "entropy":
            text = "−" + " − ".join(f"{share} × log2({share})" for share in shares)
            return line(summed([text], float(-rest @ np.log2(rest))))
        terms = [f"({share})²" for share in shares] + [num(float(rest @ rest))] * (len(rest) > 0)
        return line(" − ".join(["1", *terms]))

    def lines(self, c: Candidate, most: int = 6, first: int = 0) -> list[Line]:
        """From the counts to the score. Branch `first` is among those that there is room for."""
        n, sums, count = sum(c.sizes), c.split.sums, len(c.sizes)

        def drop(digits: int) -> str:
            return f"{num(c.before, digits)} − {num(c.after, digits)}"

        digits = enough_digits(drop, c.gain)
        branches = zip(c.sizes, c.impurities, strict=True)
        terms = [f"{size}/{n} × {num(own, digits)}" for size, own in branches]
        rest = float(np.dot(c.sizes[MAX_TERMS:], c.impurities[MAX_TERMS:])) / n
        ending = [
            worked("after", summed(terms[:MAX_TERMS], rest), c.after, result=num(c.after, digits)),
            worked("gain", drop(digits), c.gain, strong=not self.ratio),
        ]
        if self.ratio:
            ending.append(
                worked(
                    "÷ split info", f"{num(c.gain)} / {num(c.information)}", c.score, strong=True
                )
            )
        room, called = most - 1 - len(ending), [self.branch(c.split, b) for b in range(count)]
        shown = sorted(sorted(range(count), key=lambda b: (b != first, not c.impurities[b]))[:room])
        return [
            self.written("before", sums.sum(axis=1), c.before, digits),
            *(
                self.written(short(called[b], 14, called), sums[:, b], c.impurities[b], digits)
                for b in shown
            ),
            *ending,
        ]
