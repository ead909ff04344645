"""The support vector machine's picture: the margin in the plane, and each α against its margin."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.svm import Dual, SupportVectors
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.contours import contour
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panel, Panels, Row, Series
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.svm.lesson import SupportVectorMachine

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


def street(grid: Grid, f: Floats, classes: Sequence[int], K: int) -> list[Mark]:
    """The two sides, pale within the margin, with lines at f = −1, 0 and 1."""
    sides = np.where(f > 0, classes[1], classes[0])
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


def plots(lesson: "SupportVectorMachine") -> Panels:
    main = lesson.plane.panel(equal=False, title=lesson.title_of("The margin"))
    return Row(main, lesson.conditions.panel(), shares=(7, 3))


def ringed(lesson: "SupportVectorMachine", support: Ints) -> list[Mark]:
    """The points, with these training rows ringed."""
    tested, training, *rest = lesson.cloud
    return [tested, training | {"ringed": support.astype(np.uint32)}, *rest]


def plotted(lesson: "SupportVectorMachine") -> Iterator[Scene]:
    steps, c, last = lesson.recording.steps, lesson.classes, None
    keys = [Key("support vector", swatch="ring")]
    for step, f in zip(
        steps, staged_decisions(steps, lesson.model, lesson.grid.points), strict=True
    ):
        now = step.state
        if f is not last:
            last, scene = f, street(lesson.grid, f, now.classes, lesson.K) if now.updates else []
            scene += [*ringed(lesson, now.rows[now.alpha > 0]), *lesson.conditions.scene(now)]
        if step is steps[0]:
            yield [*goal(lesson), *scene], [Key("pale: the margin to be found", swatch="none")]
        elif step.label == "done" and len(lesson.model.machines) > 1:
            yield (
                [voted(lesson), *ringed(lesson, lesson.model.support), *final_alphas(lesson)],
                keys,
            )
        elif step.label in ("pick", "update"):
            x, y = lesson.plane.xy[:, c.train[now.rows[list(now.pair)]]]
            pair = [
                marks.segments(np.array([x[0], y[0], x[1], y[1]]), dashed=True),
                *(shapes.rings(x, y, radius=r, color=theme.ACCENT) for r in (12, 15)),
                lesson.conditions.rings(now, list(now.pair), theme.ACCENT),
            ]
            if not lesson.plane.row_labels():
                pair += numbered(x, y, [lesson.data.rows[lesson.row(now, k)] + 1 for k in now.pair])
            yield scene + pair, [*keys, Key("double rings: the pair", swatch="none")]
        elif now.updates and lesson.straight and lesson.plane.d == 2:
            # Not while pairs move: the margin is then often far wider than the view.
            yield [*scene, slack(c, now)], [*keys, Key("slack", SLACK_COLOUR, "line")]
        else:
            yield scene, keys


def goal(lesson: "SupportVectorMachine") -> list[Mark]:
    """The street that the first machine ends with, and where it is to scale, an arrow across it."""
    machine, grid = lesson.model.machines[0], lesson.grid
    held = lesson.model.X[machine.support]
    f = lesson.model.kernel.sums(machine.coefficients[None], held, grid.points)[0] + machine.b
    scene, middle = street(grid, f, machine.classes, lesson.K), contour(grid, f)
    if not (lesson.straight and lesson.plane.d == 2 and len(middle)):
        return scene
    at = middle[len(middle) // 7, :2]  # off the centre, where the new case lies
    w = lesson.plane.basis @ (machine.coefficients @ held)
    across = shapes.arrows([(*at, *(at + side * w / (w @ w))) for side in (-1, 1)], theme.INK)
    return [*scene, across, marks.labels(at[:1], at[1:], ["margin"], position="around", gap=14)]


def voted(lesson: "SupportVectorMachine") -> Mark:
    """The vote's edges follow the cells, so use finer ones where that is cheap."""
    cheap = len(lesson.model.support) < 500 and lesson.K <= 10
    grid = lesson.sliced(3 * lesson.cells) if cheap else lesson.grid
    return grid.field(lesson.model.predict(grid.points), lesson.K)


def final_alphas(lesson: "SupportVectorMachine") -> list[Mark]:
    """The side panel for all the machines whose last step was kept."""
    ends = [s.state for s in lesson.recording.steps if s.label in ("solved", "limit")]
    return [mark for state in ends[:10] for mark in lesson.conditions.scene(state)]


def curve(lesson: "SupportVectorMachine") -> Curve:
    values = [step.state.objective for step in lesson.recording.steps]
    return Curve("The dual objective" + ", by machine" * (lesson.K > 2), [Series("", values)])
