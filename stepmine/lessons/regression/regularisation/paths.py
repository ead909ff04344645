"""The picture of a penalty: every weight over α, and the constraint that two of them obey."""

from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats
from algos.parts.linear.penalised import Problem
from algos.regularisation import Penalised
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.regression.line_marks import GOOD, RESIDUAL, decades, level
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Key, Panel
from viz.text import num

MAX_PATHS, NAMED = 60, 6
PATHS, SHAPE = "paths", "shape"  # their panels
CIRCLE = shapes.circle(90).T
DIAMOND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])


class Paths:
    """Across is −log α, so that the run goes from left to right."""

    def __init__(self, fits: Sequence[Penalised], names: Sequence[str]) -> None:
        self.across = -np.log10([fit.alpha for fit in fits])
        W = np.array([fit.w for fit in fits])  # (fits, d)
        self.drawn = np.argsort(-np.abs(W).sum(axis=0), kind="stable")[:MAX_PATHS]
        self.drawn[:NAMED].sort()  # in the table's order, so that two runs colour alike
        self.W, self.names = (
            W[:, self.drawn],
            [short(names[j], 11, names) for j in self.drawn[:NAMED]],
        )
        self.groups = np.where(np.arange(len(self.drawn)) < NAMED, np.arange(len(self.drawn)), -1)
        x = np.broadcast_to(self.across[:, None], self.W.shape)
        ends = np.stack([x[:-1], self.W[:-1], x[1:], self.W[1:]], axis=-1).reshape(-1, 4)
        groups = np.tile(self.groups, len(fits) - 1)
        self.lines = marks.segments(
            ends, groups, width=np.where(groups < 0, 1.2, 2.6), panel=PATHS, uid="paths"
        )
        width = float(np.ptp(self.across)) or 1.0
        self.x = self.across[0] - 0.03 * width, self.across[-1] + 0.03 * width
        self.y = padded(np.append(self.W, 0))

    def panel(self, title: str) -> Panel:
        at, texts = decades((-self.x[1], -self.x[0]), 7)
        names = {-place: f"α = {text}" for place, text in zip(at, texts, strict=True)}
        return Panel(self.x, self.y, "", "weight", title, name=PATHS, x_names=names)

    def legend(self, now: Penalised) -> list[Key]:
        named = enumerate(zip(self.names, now.w[self.drawn], strict=False))
        return [Key(f"{name}: {num(w, 2)}", g, "line") for g, (name, w) in named]

    def backdrop(self) -> list[Mark]:
        return [level(self.x, 0, PATHS)]

    def upto(self, now: Penalised, whole: bool) -> list[Mark]:
        x = -np.log10(now.alpha)
        done = len(self.across) - 1 if whole else max(int((self.across <= x).sum()) - 1, 0)
        cursor = np.array([x, self.y[0], x, self.y[1]])
        w = now.w[self.drawn]
        return [
            marks.segments(cursor, width=1.5, dashed=True, panel=PATHS, uid="cursor"),
            self.lines | {"span": (0, done * len(w))},
            marks.points(np.full(len(w), x), w, self.groups, radius=4.5, panel=PATHS, uid="tips"),
        ]


class Constraint:
    """Two weights, with the others held where they are. The fit is then still the point at which
    a contour of the squared error touches the set of weights with the same penalty.
    """

    def __init__(
        self, problem: Problem, pair: list[int], lasso: bool, fits: Sequence[Penalised]
    ) -> None:
        self.problem, self.pair, self.lasso = problem, pair, lasso
        gram = problem.gram[np.ix_(pair, pair)]
        self.inverse = np.linalg.inv(gram + np.diag(1e-6 * gram.diagonal() + 1e-300))
        largest = max(np.abs([fit.w[pair], self.free(fit.w)]).max() for fit in fits)
        corner = max(np.linalg.norm(fit.w[pair], 1 if lasso else 2) for fit in fits)
        self.reach = float(max(1.25 * largest, 1.05 * corner)) or 1.0
        self.key = self.named(self.free(fits[-1].w))

    def named(self, free: Floats) -> Mark:
        """Names for the two dots, in a corner that the contours leave empty."""
        left = (free[0] >= 0) == (len(free) == 2)  # above a parabola, the room is over its low end
        heights = self.reach * np.array([0.9, 0.72]) * (1 if free[-1] <= 0 else -1)
        return marks.labels(
            np.full(2, (-1 if left else 1) * self.reach),
            heights if len(free) == 2 else [0.95, 0.86],
            ["● no penalty", "● at this α"],
            color=[theme.colour(RESIDUAL), theme.INK],
            position="middle right" if left else "middle left",
            panel=SHAPE,
        )

    def free(self, w: Floats) -> Floats:
        """Where the pair would go with no penalty."""
        left = self.problem.pull[self.pair] - self.problem.gram[self.pair] @ w
        free: Floats = w[self.pair] + self.inverse @ left
        return free

    def panel(self, names: Sequence[str]) -> Panel:
        titles = [*(f"weight of {short(names[j], 14, names)}" for j in self.pair), "squared error"]
        span, both = (-self.reach, self.reach), len(self.pair) == 2
        shape = ("diamond" if self.lasso else "disc") if both else "interval"
        return Panel(
            span,
            span if both else (0, 1),
            titles[0],
            titles[1],
            f"The {shape} of allowed weights",
            name=SHAPE,
            equal=both,
            ticks="xy" if both else "x",
        )

    def at(self, weights: Floats) -> list[Mark]:
        w, free, far = weights[self.pair], self.free(weights), 20 * self.reach
        if len(w) == 1:
            grid = np.linspace(-self.reach, self.reach, 61)
            x = np.append(w, free)
            y, parabola = (0.08 + ((at - free) / (1.8 * self.reach)) ** 2 for at in (x, grid))
            allowed = shapes.loop((-abs(w[0]), abs(w[0])), (-1, 2)).T
            contours, guides = [np.array([grid, parabola])], []
        else:
            x, y = np.column_stack([w, free])
            allowed = DIAMOND * np.abs(w).sum() if self.lasso else CIRCLE.T * np.hypot(*w)
            # Traced from the fit itself, so that the outline touches exactly there.
            root = np.linalg.cholesky(self.inverse)
            a, b = np.linalg.solve(root, w - free)
            outline = root @ np.array([[a, -b], [b, a]]) @ CIRCLE
            contours = [free[:, None] + share * outline for share in (1, 0.5)]
            # As α falls those shrink to a dot, so wider ones stay to show the error's shape.
            ring = root @ CIRCLE
            ring *= self.reach / np.abs(ring).max()
            guides = [free[:, None] + share * ring for share in (0.35, 0.7)]
        axes = np.array([[-far, 0, far, 0], [0, -far, 0, far]])
        return [
            marks.segments(axes, color=theme.GREY, width=1, panel=SHAPE),
            *(
                marks.line(a, b, theme.GREY, width=1, dashed=True, panel=SHAPE, uid=f"guide{c}")
                for c, (a, b) in enumerate(guides)
            ),
            marks.line(
                allowed[:, 0],
                allowed[:, 1],
                theme.colour(GOOD),
                fill=0.2,
                panel=SHAPE,
                uid="allowed",
            ),
            *(
                marks.line(
                    contour[0],
                    contour[1],
                    theme.colour(RESIDUAL),
                    width=2 - c,
                    panel=SHAPE,
                    uid=f"contour{c}",
                )
                for c, contour in enumerate(contours)
            ),
            marks.points(
                x[1:], y[1:], radius=4, color=theme.colour(RESIDUAL), panel=SHAPE, uid="free"
            ),
            marks.points(x[:1], y[:1], radius=6, color=theme.INK, panel=SHAPE, uid="fit"),
            self.key,
        ]
