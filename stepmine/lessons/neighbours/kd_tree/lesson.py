"""The k-d tree: cells cut at medians, and a query's circle that most of them miss."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.kd_tree import (
    PSEUDOCODE,
    Cell,
    cell_gap,
    closest_point,
    kd_tree,
    lower_first,
    median_cut,
    most_varied,
)
from algos.parts.neighbours.query_distances import euclidean
from algos.parts.neighbours.tree_search import Search, keep_best, reach, search
from algos.parts.numbers.moments import variances
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import MAX_TERMS, checkable, operand, remark, summed, worked
from stepmine.lessons.kit.tables import Numbers
from stepmine.lessons.neighbours._search import TreeSearch
from stepmine.lessons.neighbours.kd_tree.text import TEXT
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Line, Question
from viz.text import bold, num, settled


class KdTree(TreeSearch[Cell]):
    id = "kd-tree"
    text = TEXT
    noun = "cell"
    defaults = {"data": "uniform"}
    functions = (
        kd_tree,
        most_varied,
        variances,
        median_cut,
        search,
        lower_first,
        cell_gap,
        closest_point,
        euclidean,
        keep_best,
        reach,
    )
    pseudocode = PSEUDOCODE

    def box(self, at: int) -> Floats:
        """The cell's low and high corner on the screen, (2, 2), cut off far outside the view."""
        corners = np.array(self.plane.surroundings(20)).T
        cell = self.nodes[at].region
        for a, feature in enumerate(self.plane.features or []):
            corners[:, a] = np.clip([cell.low[feature], cell.high[feature]], *corners[:, a])
        return corners

    @property
    def flat(self) -> bool:
        """Whether the picture shows every feature, so that cells can be drawn."""
        return self.plane.d <= 2 and self.plane.features is not None

    def shape(self, at: int) -> Floats | None:
        (left, bottom), (right, top) = self.box(at)
        corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
        return np.array(corners) if self.flat else None

    @cached_property
    def walls(self) -> tuple[Floats, Floats]:
        """Each cut's two ends (cuts, 4), and the level that it makes."""
        ends, levels = [], []
        for at, node in enumerate(self.nodes):
            if node.children:
                cell, box = self.nodes[node.children[0]].region, self.box(at)
                box[:, (self.plane.features or []).index(cell.feature)] = cell.cut
                ends.append(box.ravel())
                levels.append(node.depth + 1)
        return np.reshape(ends, (-1, 4)), np.array(levels, float)

    def structure(self, depth: int, searching: bool) -> list[Mark]:
        if not self.flat or depth == 0:
            return []
        ends, levels = self.walls
        old, new = np.searchsorted(levels, [depth + searching, depth + 1]).tolist()
        width = 1.3 if len(ends) < 100 else 0.6
        return [
            marks.segments(ends, color=theme.MUTED, width=width, span=(0, old)),
            marks.segments(ends, color=theme.ACCENT, width=2.2 * width, span=(old, new)),
        ]

    def regions_listed(self, count: int) -> Numbers:
        nodes = self.nodes[:count]
        walls = [
            f": {self.data.names[node.region.feature]} {'>' if node.region.above else '≤'} "
            + num(settled(node.region.cut, self.spread), 6)
            for node in nodes[1:]
        ]
        names = [name + wall for name, wall in zip(self.node_names, ["", *walls], strict=False)]
        return "The tree", names, ["rows"], np.array([[len(node.rows)] for node in nodes], float)

    @cached_property
    def spread(self) -> float:
        return float(np.ptp(self.data.X, axis=0).min())

    def rule(self, cell: Cell, sign: str) -> str:
        return (
            f"{self.data.names[cell.feature]} {sign} {self.plane.value(cell.feature, cell.cut, 1)}"
        )

    def split_sentence(self, depth: int) -> str:
        level = [self.nodes[at] for at in self.level(depth)]
        sizes = [len(node.rows) for node in level]
        if len(level) > 2:
            return (
                f"{bold(f'{len(level) // 2:,} cells')} are each cut at the median of their "
                "own most "
                f"varied feature. The largest part has {counted(max(sizes), 'row')}."
            )
        cell, parent = level[0].region, self.nodes[level[0].parent]
        exact = cell.cut == np.median(self.data.X[parent.rows, cell.feature])
        return (
            f"{'In one cell, ' * (depth > 1)}{self.data.names[cell.feature]} varies most, so cut "
            f"{'at' if exact else 'just below'} its median, {bold(self.rule(cell, '='))}: "
            f"{counted(sizes[0], 'row')} on one side, {sizes[1]:,} on the other."
        )

    def cut_lines(self, at: int) -> list[Line]:
        node = self.nodes[at]
        points, cell = self.data.X[node.rows], self.nodes[node.children[0]].region
        spread, n = variances(points), len(points)
        lines = [
            worked(
                f"variance of {self.data.names[f]}",
                f"{num(n * spread[f])} / {n}",
                spread[f],
                strong=f == cell.feature,
            )
            for f in sorted(np.argsort(-spread, kind="stable")[:3].tolist())
        ]
        low, high = np.sort(points[:, cell.feature])[[(n - 1) // 2, n // 2]]
        a, b, cut = (self.plane.value(cell.feature, v, 1) for v in (low, high, cell.cut))
        if cell.cut < low:
            return [*lines, remark(f"No row is above the median, {a}, so cut at {cut}.")]
        if n % 2:
            return [*lines, remark(f"The median of the {n} values is {cut}.")]
        return [*lines, worked("median", f"({a} + {operand(b)}) / 2", cell.cut, result=cut)]

    def split_lines(self, at: int, x: Floats) -> list[Line]:
        cell = self.nodes[self.nodes[at].children[0]].region
        value, cut = (self.plane.value(cell.feature, v, 1) for v in (x[cell.feature], cell.cut))
        sign, side = (">", "upper") if x[cell.feature] > cell.cut else ("≤", "lower")
        name = self.data.names[cell.feature]
        return [
            *self.cut_lines(at),
            remark(f"Its {name} is {value} {sign} {cut}: the {side} side."),
        ]

    def descent(self, at: int) -> str:
        cell = self.nodes[at].region
        return (
            f"The query has {bold(self.rule(cell, '>' if cell.above else '≤'))}, so take that side"
        )

    def gap_lines(self, at: int) -> list[Line]:
        cell = self.nodes[at].region
        closest = cell.closest(self.query)
        outside = np.flatnonzero(closest != self.query)
        if not len(outside):
            return [remark("The query touches the cell, so the gap is 0.")]
        rest = float(((self.query - closest)[outside[MAX_TERMS:]] ** 2).sum())

        def write(more: int) -> str:
            gaps = [
                f"{self.plane.value(f, self.query[f], more)} − "
                f"{operand(self.plane.value(f, closest[f], more))}"
                for f in outside[:MAX_TERMS].tolist()
            ]
            squares = summed([f"({gap})²" for gap in gaps], rest)
            return f"|{gaps[0]}|" if len(gaps) == 1 else f"√({squares})"

        gap = cell.gap(self.query)
        written = checkable(write, gap, 1)
        return [
            remark("From the query to the nearest spot in the cell:"),
            worked("gap", written, gap, result=num(gap, 3), strong=True),
        ]

    def gap_marks(self, at: int) -> list[Mark]:
        ends = self.plane.project(np.array([self.query, self.nodes[at].region.closest(self.query)]))
        return [marks.segments(ends.ravel(), width=2, dashed=True)] * self.flat

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return {
            "start": (r"n \text{ distances per query}", "That is what the tree tries to beat."),
            "split": (
                r"j = \arg\max_j \frac{1}{m} \sum_i (x_{ij} - \bar{x}_j)^2",
                r"t = \text{median}_i \, x_{ij}",
                "Over the cell's own m rows. A row on the cut goes to the lower side.",
            ),
            "descend": (r"q_j \leq t", "If so the lower side comes first, else the upper."),
            **self.search_formulas(r"\text{gap} = \min_{z \in \text{cell}} d(q, z)"),
        }

    def question(self, before: Step[Search], step: Step[Search]) -> Question | None:
        if step.label != "split" or step.state.depth > 1 or self.plane.d != 2:
            return super().question(before, step)
        spread, feature = variances(self.data.X), self.nodes[1].region.feature
        if np.count_nonzero(np.isclose(spread / spread[feature], 1)) > 1:
            return None
        return Question(
            "choice",
            f"Which feature will the {bold('first cut')} be on?",
            [feature],
            f"{self.data.names[feature]} has the greatest variance.",
            self.cut_lines(0),
            options=self.data.names,
            given=[
                remark(f"The standard deviation of {name} is {num(variance**0.5)}.")
                for name, variance in zip(self.data.names, spread, strict=True)
            ],
        )

    def notes(self) -> list[str]:
        hidden = "Cells cannot be drawn in this view; the tree shows which are pruned."
        return super().notes() + [hidden] * (not self.flat)
