"""A tree in words: its tests, its rules, and a case's path through it."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from algos.core.arrays import Floats, Mask
from algos.parts.trees.tree_depth import DEEPEST
from algos.tree import Node, Tree
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.lessons.kit.arithmetic import calculate, remark
from stepmine.lessons.kit.digits import digits_for
from stepmine.lessons.kit.plane import decimals
from viz.scene import Line
from viz.text import fixed, num, settled

MAX_NAMED = 4

Limit = tuple[float, float] | list[int]  # a feature's bounds, or its categories that are left


def in_full(text: str) -> Offer:
    """A note on the depth limit, with a button that lifts it."""
    return Offer(text, "Grow in full", {"max_depth": str(DEEPEST)})


class Wording:
    def __init__(self, data: Dataset) -> None:
        self.data, self.names, self.levels = data, data.names, data.levels
        self.decimals = [
            decimals(values) + 1 for values in data.X[:: max(1, len(data.X) // 2000)].T
        ]
        self.response_decimals = 0 if data.response is None else decimals(data.response)
        size, spread = (0, 0) if (y := data.response) is None else (np.abs(y).max(), np.ptp(y))
        self.response_digits = digits_for(size, spread) + 2
        self.sorted: dict[int, list[float]] = {}
        self.thresholds: dict[tuple[int, float], tuple[str, int]] = {}
        # Each 0/1 feature that stands for one category: its column, and that category.
        self.flags: dict[int, tuple[str, str]] = {}
        if encoding := data.encoding:
            for j, f in enumerate(encoding.how.features):
                if f.level is not None and (levels := encoding.levels[f.column]):
                    self.flags[j] = encoding.columns[f.column], levels[f.level]

    def value(self, feature: int, value: float, more: int = 0) -> str:
        if levels := self.levels.get(feature):
            return levels[int(value)] if value < len(levels) else "a new category"
        return fixed(value, self.decimals[feature] + more)

    def rounded(self, feature: int, threshold: float) -> tuple[str, int]:
        """A threshold in few digits that part the rows as it does, and its extra decimals.

        It is rounded the other way where the nearest would pass a row that lies just beside it.
        """
        if (feature, threshold) not in self.thresholds:
            if feature not in self.sorted:
                self.sorted[feature] = np.unique(self.data.X[:, feature]).tolist()
            values = self.sorted[feature]
            below = bisect_right(values, threshold)
            for more in range(13):
                places = self.decimals[feature] + more
                near = round(threshold, places)
                if passed := bisect_right(values, near) - below:
                    near = round(near - math.copysign(10.0**-places, passed), places)
                if bisect_right(values, near) == below:
                    break
            self.thresholds[feature, threshold] = self.value(feature, near, more), more
        return self.thresholds[feature, threshold]

    def threshold(self, feature: int, threshold: float) -> str:
        return self.rounded(feature, threshold)[0]

    def categories(self, feature: int, codes: Sequence[int], most: int = MAX_NAMED) -> str:
        names = [self.levels[feature][code] for code in codes[:most]]
        return " or ".join(names + [f"{len(codes) - most} more"] * (len(codes) > most))

    def branch(
        self, feature: int, threshold: float, groups: Sequence[Sequence[int]], b: int
    ) -> str:
        """What the rows of branch b have in common: `sunny`, or `≤ 2.45`."""
        if groups:
            return self.categories(feature, groups[b])
        return f"{'>' if b else '≤'} {self.threshold(feature, threshold)}"

    def flagged(self, feature: int, on: bool) -> str:
        column, level = self.flags[feature]
        return f"{column} is {'not ' * (not on)}{level}"

    def asks(self, node: Node) -> str:
        """Its test, to follow "asks whether"."""
        return self.test(node, int(node.feature in self.flags))

    def test(self, node: Node, b: int = 0) -> str:
        if node.feature in self.flags:
            return self.flagged(node.feature, b > 0)
        branch = self.branch(node.feature, node.threshold, node.groups, b)
        return f"{self.names[node.feature]} {'is ' * bool(node.groups)}{branch}"

    def says(self, node: Node) -> str:
        if self.data.response is not None:
            return fixed(node.mean, self.response_decimals)
        return self.data.classes[node.mass.index(max(node.mass))]

    def says_in_full(self, node: Node) -> str:
        if self.data.response is None:
            return self.says(node)
        return num(settled(node.mean, 10.0**-self.response_decimals), self.response_digits)

    def named(self, node: Node) -> str:
        """As a sentence calls its prediction."""
        name = self.says(node)
        if self.data.response is not None:
            return name
        return f"class {name}" if len(name) < 2 or name[0].isdigit() else f"“{name}”"

    def route(self, tree: Tree, x: Floats, splits: Mask | None = None) -> list[int]:
        """The nodes that the case x (d,) passes, through those that `splits` (nodes,) allows."""
        path = [0]
        while (node := tree.nodes[path[-1]]).children and (splits is None or splits[path[-1]]):
            branch = int(node.branches(x[node.feature : node.feature + 1])[0])
            if branch < 0:
                break
            path.append(node.children[branch])
        return path

    def passed(
        self, tree: Tree, x: Floats, splits: Mask | None = None, most: int = 5
    ) -> list[Line]:
        """The tests that x meets on its way down, in at most this many lines."""
        path = self.route(tree, x, splits)
        texts = [self.met(tree.nodes[index], x) for index in path[:-1]]
        last = tree.nodes[path[-1]]
        if last.children and (splits is None or splits[path[-1]]):
            texts.append(f"No training row here had its “{self.names[last.feature]}”, so it stops:")
        if (hidden := len(texts) - most + 1) > 1:
            texts[1 : 1 + hidden] = [f"… {hidden} more tests …"]
        return [remark(text) for text in texts]

    def met(self, node: Node, x: Floats) -> str:
        f, value = node.feature, float(x[node.feature])
        above = value > node.threshold
        if node.groups:
            return f"{self.names[f]} is {self.value(f, value)}"
        if f in self.flags:
            return self.flagged(f, above)
        threshold, fewest = self.rounded(f, node.threshold)
        for more in range(fewest, 13):  # until the numbers are seen to compare as they do
            own = self.value(f, value, more)
            if (calculate(own) > calculate(threshold)) == above:
                break
            if (value > calculate(threshold)) != above:  # a new case, inside the rounding
                threshold = self.value(f, node.threshold, more + 1)
        return f"{self.names[f]} = {own} {'>' if above else '≤'} {threshold}"

    def limited(self, f: int, limit: Limit) -> str:
        name = self.names[f]
        if isinstance(limit, list):
            listed = self.categories(f, limit, len(limit))
            return f"{name} is {listed if len(limit) == 1 else f'({listed})'}"
        low, high = limit
        if f in self.flags:
            return self.flagged(f, high == np.inf)
        if high == np.inf:
            return f"{name} > {self.threshold(f, low)}"
        start = "" if low == -np.inf else f"{self.threshold(f, low)} < "
        return f"{start}{name} ≤ {self.threshold(f, high)}"


def narrowed(limits: dict[int, Limit], node: Node, b: int) -> Limit:
    """What is left of the node's feature in its branch b."""
    if node.groups:
        return list(node.groups[b])
    low, high = limits.get(node.feature, (-np.inf, np.inf))
    return (node.threshold, high) if b else (low, node.threshold)


class Rules:
    """The conditions on the way to each node of one tree."""

    def __init__(self, tree: Tree, words: Wording) -> None:
        self.tree, self.words, self.parents = tree, words, tree.parents.tolist()

    def path(self, index: int) -> list[int]:
        path = [index]
        while path[-1]:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def limits(self, index: int) -> dict[int, Limit]:
        """For each feature tested on the way."""
        limits: dict[int, Limit] = {}
        for child in self.path(index)[1:]:
            node = self.tree.nodes[self.parents[child]]
            limits[node.feature] = narrowed(limits, node, child - node.children[0])
        return limits

    def condition(self, index: int) -> str:
        return " and ".join(self.words.limited(*each) for each in self.limits(index).items())

    def endings(self, splits: Mask | None = None) -> Iterator[tuple[str, int]]:
        """Every way that a case can go, from left to right, and the node where it ends.

        A case whose category has no branch ends at that split.
        """
        waiting: list[tuple[int, dict[int, Limit], dict[int, str]]] = [(0, {}, {})]
        while waiting:
            index, limits, texts = waiting.pop()
            node = self.tree.nodes[index]
            if not node.children or not (splits is None or splits[index]):
                yield " and ".join(texts.values()) or "always", index
                continue
            f = node.feature
            if node.groups:
                possible = limits.get(f, range(len(self.words.levels[f])))
                if rest := sorted({*map(int, possible)}.difference(*node.groups)):
                    yield " and ".join((texts | {f: self.words.limited(f, rest)}).values()), index
            for b, child in reversed(list(enumerate(node.children))):
                limit = narrowed(limits, node, b)
                text = self.words.limited(f, limit)
                waiting.append((child, limits | {f: limit}, texts | {f: text}))

    def table(
        self, head: list[str], cells: Callable[[int], list[str]], splits: Mask | None = None
    ) -> list[list[str]]:
        """For the Result tab: each rule's condition, then the `cells` of its node."""
        return [head, *([condition, *cells(index)] for condition, index in self.endings(splits))]

    def rule(self, index: int) -> str:
        verdict = f"{self.words.data.target} = {self.words.says(self.tree.nodes[index])}"
        return f"IF {self.condition(index)} THEN {verdict}" if index else f"ALWAYS {verdict}"

    def leaves(self) -> list[int]:
        """From left to right."""
        nodes = self.tree.nodes
        return sorted((i for i, node in enumerate(nodes) if not node.children), key=self.path)

    def text(self) -> str:
        return "\n".join(map(self.rule, self.leaves()))

    def column(self, X: Floats) -> np.typing.NDArray[np.object_]:
        """The rule that each row of X (n, d) falls under."""
        reached, places = np.unique(self.tree.leaves(X), return_inverse=True)
        return np.array([self.rule(i) for i in reached.tolist()], dtype=object)[places]
