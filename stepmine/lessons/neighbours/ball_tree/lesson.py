"""The ball tree: nested balls, and the triangle inequality that rules them out."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from algos import fit
from algos.ball_tree import (
    PSEUDOCODE,
    Ball,
    ball_gap,
    ball_tree,
    enclosing,
    nearer_first,
    nearer_to_b,
    poles,
)
from algos.core.arrays import Floats
from algos.kd_tree import Cell, kd_tree
from algos.parts.neighbours.nearest_rows import TIE
from algos.parts.neighbours.query_distances import euclidean
from algos.parts.neighbours.tree_search import Found, Search, keep_best, reach, search
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.tables import Numbers
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.neighbours._measure import distance_line, outline, stroke, to_scale
from stepmine.lessons.neighbours._search import TreeSearch
from stepmine.lessons.neighbours.ball_tree.text import TEXT
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Line
from viz.text import bold, num

MAX_DRAWN = 130  # balls of one level


class BallTree(TreeSearch[Ball]):
    id = "ball-tree"
    text = TEXT
    noun = "ball"
    defaults = {"data": "blobs"}
    functions = (
        ball_tree,
        enclosing,
        poles,
        nearer_to_b,
        search,
        nearer_first,
        ball_gap,
        euclidean,
        keep_best,
        reach,
    )
    pseudocode = PSEUDOCODE

    def prepare(self) -> None:
        super().prepare()
        if self.plane.d == 2 and to_scale(self.plane):
            (centre,), (radius,) = enclosing(self.data.X, np.array([len(self.data.X)]))
            rim = self.plane.lift(outline(self.plane, centre, radius), centre)
            self.plane.include(np.vstack([rim, self.query]))

    @cached_property
    def rival(self) -> Found[Cell]:
        """The same search in a k-d tree."""
        return fit(kd_tree(self.data.X, self.query, **self.params))

    def shape(self, at: int) -> Floats:
        ball = self.nodes[at].region
        return outline(self.plane, ball.centre, ball.radius)

    def rims(self, nodes: list[int], color: str, width: float) -> list[Mark]:
        if not 0 < len(nodes) <= MAX_DRAWN:
            return []
        broken = np.vstack([part for at in nodes for part in (self.shape(at), [np.nan] * 2)])
        return [stroke(broken, color, width=width)]

    def structure(self, depth: int, searching: bool) -> list[Mark]:
        leaves = [at for at, n in enumerate(self.nodes) if not n.children and n.depth <= depth]
        if searching:
            return self.rims(leaves, theme.GREY, 1) if self.plane.d <= 2 else []
        level = self.level(depth)
        x, y = self.plane.xy[:, [self.nodes[at].region.pole for at in level if depth]]
        poles = shapes.rings(x, y, radius=10)
        return [
            *[poles] * (0 < len(x) <= 8),
            *self.rims(self.level(depth - 1), theme.GREY, 1),
            *self.rims([at for at in leaves if self.nodes[at].depth < depth - 1], theme.GREY, 1),
            *(self.shaded(level, 0, 0.08) if len(level) <= MAX_DRAWN else []),
            *self.rims(level, theme.ACCENT, 2.2 if len(level) < 20 else 1),
        ]

    def regions_listed(self, count: int) -> Numbers:
        balls = [(len(n.rows), n.region.radius, *n.region.centre) for n in self.nodes[:count]]
        columns = ["rows", "radius", *(f"centre: {name}" for name in self.data.names)]
        return "The tree", self.node_names[:count], columns, np.array(balls)

    def split_sentence(self, depth: int) -> str:
        level = [self.nodes[at] for at in self.level(depth)]
        if len(level) > 2:
            widest = num(max(node.region.radius for node in level), 3)
            return (
                f"{bold(f'{len(level) // 2:,} balls')} are each parted between two far rows. The "
                f"widest new ball has radius {bold(widest)}."
            )
        a, b = (bold(self.plane.row(node.region.pole)) for node in level)
        return (
            f"One ball is parted between {a}, farthest from its centre, and {b}, farthest from "
            "that. Rows join the nearer pole."
        )

    def split_lines(self, at: int, x: Floats) -> list[Line]:
        X, plane = self.data.X, self.plane
        poles = [self.nodes[child].region.pole for child in self.nodes[at].children]
        to_a, to_b = ((X[poles] - x) ** 2).sum(axis=1)
        nearer = poles[int(to_b < to_a * (1 - TIE))]
        lines = [distance_line(plane, plane.row(p), x, X[p], strong=p == nearer) for p in poles]
        return [remark("Its distances to the two poles:"), *lines, *plane.footnote()]

    def choice_lines(self, at: int) -> list[Line]:
        balls = [self.nodes[child].region for child in self.nodes[at].children]
        near, far = sorted(balls, key=lambda ball: ball.remoteness(self.query))
        return [
            remark("Its distances to the two centres:"),
            distance_line(self.plane, "this", self.query, near.centre, strong=True),
            distance_line(self.plane, "other", self.query, far.centre),
            *self.plane.footnote(),
        ]

    def choice_marks(self, at: int) -> list[Mark]:
        """The ball that waits, and the query's distance to both centres."""
        other = next(c for c in self.nodes[self.nodes[at].parent].children if c != at)
        balls = [self.nodes[child].region for child in (at, other)]
        centres = self.plane.project(np.array([ball.centre for ball in balls]))
        rim = self.shape(other)
        scene = [marks.line(rim[:, 0], rim[:, 1], theme.MUTED, dashed=True)]
        for ball, (x, y), (_, beside) in zip(balls, centres, centres[::-1], strict=True):
            above = y > beside or (y == beside and ball is balls[0])
            away = num(ball.remoteness(self.query), 3)
            text = f"{away}\n \n " if above else f" \n \n{away}"
            scene.append(marks.labels([x], [y], [text], size=15))
        return [*self.gap_marks(at), *self.gap_marks(other), *scene]

    def descent(self, at: int) -> str:
        away = num(self.nodes[at].region.remoteness(self.query), 3)
        return f"The nearer centre (+) is {bold(away)} from the query, so enter its ball"

    def gap_lines(self, at: int) -> list[Line]:
        ball = self.nodes[at].region
        away, gap = ball.remoteness(self.query), ball.gap(self.query)
        written = f"max(0, {num(away, 5)} − {num(ball.radius, 5)})"
        return [
            distance_line(self.plane, "to centre", self.query, ball.centre),
            remark("Less the ball's radius:"),
            worked("gap", written, gap, result=num(gap, 3), strong=True),
        ]

    def gap_marks(self, at: int) -> list[Mark]:
        ends = self.plane.project(np.array([self.query, self.nodes[at].region.centre]))
        return [
            marks.segments(ends.ravel(), width=2, dashed=True),
            marks.crosses(ends[1:, 0], ends[1:, 1], 12, upright=True),
        ]

    def verdict(self, now: Search) -> str:
        return (
            f" and tested {counted(now.visits - 1, 'ball')}; a k-d tree, "
            f"{bold(counted(self.rival.measured, 'row'))} and "
            f"{counted(len(self.rival.trail) - 1, 'cell')}."
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        ball = r"c = \frac{1}{m} \sum_i x_i, \quad R = \max_i d(c, x_i)"
        return {
            "start": (ball, "The centre is the mean, and the radius just reaches every row."),
            "split": (
                r"a = \arg\max_x d(c, x), \quad b = \arg\max_x d(a, x)",
                ball,
                "Each row joins the nearer of the poles a and b, and each part gets its own ball.",
            ),
            "descend": (r"d(q, c_1) \leq d(q, c_2)", "The nearer centre's ball comes first."),
            **self.search_formulas(r"d(q, x) \geq \text{gap} = \max(0, d(q, c) - R)"),
        }

    def outcome(self) -> Outcome:
        outcome = super().outcome()
        outcome.metrics["rows_measured_by_kd_tree"] = self.rival.measured
        outcome.metrics["cells_tested_by_kd_tree"] = len(self.rival.trail) - 1
        return outcome

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.plane.d > 2:
            notes.append(
                "Circles are the balls' shadows, which may overlap where the balls do not."
            )
        if sum(not node.children for node in self.nodes) > MAX_DRAWN:
            notes.append(f"Where there are more than {MAX_DRAWN} balls, they are not outlined.")
        return notes
