"""The support vector machine's picture: the margin in the plane, and each α against its margin."""

from collections.abc import Iterator, Sequence

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.svm import Dual, SupportVectors
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.contours import contour
from stepmine.lessons.kit.regions import Grid
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Panel
from viz.text import num

MARGINS = (-1.5, 3.0)  # those beyond are drawn at the edge
MAX_POINTS = 400
SLACK_COLOUR = 5


def staged_decisions(
    steps: Sequence[Step[Dual]], model: SupportVectors, X: Floats
) -> Iterator[Floats]:
    """For each step, f(x) of the machine being trained; the kernel is worked out only once."""
    states = {(s.state.classes, s.state.updates): s.state for s in steps}
    coefficients = np.zeros((len(states), len(model.X)))
    for row, state in zip(coefficients, states.values(), strict=True):
        row[state.rows] = state.alpha * state.y
    used = coefficients.any(axis=0)
    sums = model.kernel.sums(coefficients[:, used], model.X[used], X)
    found = {key: f + state.b for (key, state), f in zip(states.items(), sums, strict=True)}
    return (found[step.state.classes, step.state.updates] for step in steps)


def street(grid: Grid, f: Floats, state: Dual, K: int) -> list[Mark]:
    """The two sides, pale within the margin, with lines at f = −1, 0 and 1."""
    sides = np.where(f > 0, state.classes[1], state.classes[0])
    edges = np.vstack([contour(grid, f, level) for level in (-1, 1)])
    return [
        grid.field(sides, K, (np.abs(f) - 0.6).clip(0, 0.8)) | {"outline": 0},
        marks.segments(edges, color=theme.MUTED, width=1.2),
        marks.segments(contour(grid, f), width=2.6),
    ]


def slack(classes: Classes, state: Dual) -> Mark:
    """From each point that pays for slack to its own margin, for a straight boundary in 2-D."""
    X = classes.X[state.rows]
    w, short = (state.alpha * state.y) @ X, np.maximum(1 - state.margins, 0)
    paying = (short > 0.01) & (state.alpha > 0) & bool(w @ w)
    moves = (short * state.y)[paying, None] * w / (w @ w or 1)
    ends = np.hstack([classes.plane.project(X[paying]), classes.plane.project(X[paying] + moves)])
    return marks.segments(ends[:MAX_POINTS], color=theme.colour(SLACK_COLOUR), width=1.3)


def numbered(x: Floats, y: Floats, rows: Sequence[int]) -> list[Mark]:
    """Two rows' numbers, each on the side away from the other, clear of their rings."""
    left, right = np.argsort(x, kind="stable").tolist()
    gap = "\u2003\u2009"
    return [
        marks.labels(x[[k]], y[[k]], [text], size=16, position=f"middle {side}", clip=False)
        for k, text, side in (
            (left, f"{rows[left]}{gap}", "left"),
            (right, f"{gap}{rows[right]}", "right"),
        )
    ]


class Conditions:
    """At the optimum all points lie on one step: α = C inside the margin, α = 0 outside it."""

    def __init__(self, classes: Classes, steps: Sequence[Step[Dual]], C: float) -> None:
        self.classes = classes
        largest = max(float(step.state.alpha.max()) for step in steps) or C
        unit = 10.0 ** np.floor(np.log10(largest))  # a round scale does not give an α away
        self.top = min(C, float(np.floor(largest / unit + 1) * unit))
        low, high = MARGINS
        rule = np.array([(low, C, 1, C), (1, min(C, 2 * self.top), 1, 0), (1, 0, high, 0)])
        self.rule = marks.segments(
            rule[1.1 * self.top < C :], color=theme.GREY, width=2, panel="alphas"
        )
        self.caption = marks.labels(
            [(1 + high + 0.2) / 2],
            [self.top / 2],
            ["all end\non the\ngrey line"],
            color=theme.MUTED,
            size=12,
            panel="alphas",
        )
        top = "C" if self.top == C else num(self.top, 3)
        self.scale = {0: "0", self.top: top}

    def panel(self) -> Panel:
        x, y = (MARGINS[0] - 0.2, MARGINS[1] + 0.2), (-0.04 * self.top, 1.1 * self.top)
        return Panel(x, y, "y × f(x)", title="Each row's α", name="alphas", y_names=self.scale)

    def scene(self, state: Dual) -> list[Mark]:
        some = slice(None, None, -(-len(state.rows) // MAX_POINTS))
        rows = self.classes.train[state.rows[some]]
        points = self.classes.points(
            rows, "", panel="alphas", radius=4.5, uid=f"alpha{state.classes}"
        )
        return [
            self.rule,
            self.caption,
            marks.moved(points, state.margins[some].clip(*MARGINS), state.alpha[some]),
        ]

    def rings(self, state: Dual, places: list[int], color: str) -> Mark:
        x, y = state.margins[places].clip(*MARGINS), state.alpha[places]
        return shapes.rings(x, y, radius=9, color=color, panel="alphas")
