"""Feature selection's board: a row for each feature, a column for each round and each fold."""

import numpy as np

from algos.arrays import Floats, Ints
from algos.feature_selection import Choosing, information
from stepmine.lessons.classes import Classes
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Panel

MAX_SHOWN, MAX_BLANK, LEVELS = 20, 10, 12
GREEN, RED = 2, 5
COLORS = np.vstack(
    [theme.tints(GREEN + 1, tuple(np.linspace(0.05, 0.65, LEVELS)))[-LEVELS:], (0, 0, 0, 0)]
).astype(np.uint8)


def box(left: float, right: float, y: float, half: float) -> Floats:
    return np.array([(left, y - half), (right, y - half), (right, y + half), (left, y + half)])


class Board:
    """Names lie left of 0, scores from 0 to `width`, and the folds' picks from there to 1."""

    def __init__(self, names: list[str], last: Choosing, sign: str) -> None:
        self.names, self.last, self.sign = names, last, sign
        self.width = 0.62 if last.picks else 1.0
        merit = np.zeros(len(names))
        if last.entropies is not None:
            merit = information(last.entropies)
        elif last.trials:
            merit = last.trials[0].mean(axis=1) * (1 if sign == "+" else -1)
        picked = np.any([last.chosen, *last.picks], axis=0)
        self.ranked: Ints = np.lexsort((-merit, ~picked, ~last.chosen))[:MAX_SHOWN]
        self.ranked = self.ranked[np.lexsort((self.ranked, -merit[self.ranked]))]
        self.merit, self.size = merit, 15 if len(self.ranked) <= 13 else 13

    def panel(self) -> Panel:
        count = len(self.ranked)
        return Panel((-0.8, 1.02), (0.5 - max(count, 6), 1.3), ticks="")

    def order(self, now: Choosing) -> Ints:
        """The features from the top down. A filter sorts them once it has chosen."""
        return (
            self.ranked if now.entropies is not None and now.chosen.any() else np.sort(self.ranked)
        )

    def marks(self, now: Choosing) -> list[Mark]:
        order = self.order(now)
        y, chosen = -np.arange(len(order), dtype=float), now.chosen[order]
        names = [self.names[j] for j in order]
        bands = [box(-0.8, -0.01, at, 0.46) for at in y[chosen]]
        x, ids = np.full(len(y), -0.05), (order + 1).astype(np.uint32)
        return [
            marks.areas(bands, [0] * len(bands), opacity=0.2),
            *self.blanks(now),
            *(self.rounds(now, order) if now.entropies is None else self.bars(order)),
            *self.picks(now, order),
            marks.points(x, y, np.where(chosen, 0, -1), radius=5.5, ids=ids, tips=names),
            marks.names(x - 0.045, y, names, size=self.size, position="middle left"),
        ]

    def blanks(self, now: Choosing) -> list[Mark]:
        """The title of the scores, and grey cells for those still to come."""
        rounds, done, title = len(self.last.trials), len(now.trials), "information, bits"
        if self.last.entropies is not None:
            rounds, done = 1, int(now.entropies is not None)
        elif rounds:
            title = f"% right if {'added' if self.sign == '+' else 'dropped'}"
            title += ", by round" * (self.width == 1)
        else:
            return []
        step = self.width / rounds
        cells = [
            box((t + 0.04) * step, (t + 0.96) * step, -r, 0.42)
            for t in range(done, min(rounds, done + MAX_BLANK))
            for r in range(len(self.ranked))
        ]
        return [
            marks.areas(cells, [-1] * len(cells), opacity=0.12),
            marks.labels([self.width / 2], [0.9], [title], size=14),
        ]

    def bars(self, order: Ints) -> list[Mark]:
        bits = self.merit[order]
        lengths = bits / (bits.max() or 1) * (self.width - 0.2)
        boxes = [box(0, length, -r, 0.36) for r, length in enumerate(lengths)]
        texts = [f"{value:.2f}" for value in bits]
        return [
            marks.areas(boxes, [GREEN] * len(boxes), opacity=0.65),
            marks.labels(
                lengths + 0.02,
                -np.arange(len(bits)),
                texts,
                size=self.size,
                position="middle right",
            ),
        ]

    def rounds(self, now: Choosing, order: Ints) -> list[Mark]:
        if not now.trials:
            return []
        everything = np.array(self.last.trials).mean(axis=2)
        step, low, high = self.width / len(everything), np.nanmin(everything), np.nanmax(everything)
        scores = everything[: len(now.trials), order].T
        depth = (scores - low) / (high - low or 1) * (LEVELS - 1)
        values = np.nan_to_num(depth.round(), nan=LEVELS)
        scene = [
            marks.field(values[::-1], (0, step * len(now.trials)), (0.5 - len(order), 0.5), COLORS)
        ]
        r, t = np.nonzero(~np.isnan(scores))
        if step >= 0.085:
            texts = [f"{100 * s:.{int(step >= 0.18)}f}" for s in scores[r, t]]
            scene.append(
                marks.labels((t + 0.5) * step, -r, texts, size=self.size - (step < 0.12) * 2)
            )
        for number, j in enumerate(now.changed):
            for row in np.flatnonzero(order == j).tolist():
                corners = box(number * step, (number + 1) * step, -row, 0.5)[[0, 1, 2, 3, 0]]
                scene.append(marks.line(*corners.T, width=2.5))
        return scene

    def picks(self, now: Choosing, order: Ints) -> list[Mark]:
        if not now.picks:
            return []
        f, r = np.nonzero(np.array(now.picks)[:, order])
        edges = np.linspace(0.66, 1, len(self.last.picks) + 1)
        x = (edges[1:] + edges[:-1]) / 2
        lanes = np.array([(at, 0.5, at, 0.5 - len(order)) for at in x[: len(now.picks)]])
        return [
            marks.segments(lanes, color=theme.FAINT),
            marks.points(
                x[f], -r, radius=5, color=theme.INK, tips=[f"without fold {k + 1}" for k in f]
            ),
            marks.labels([0.8], [0.9], ["folds' picks"], size=14),
        ]

    def pointer(self, now: Choosing, j: int) -> list[Mark]:
        rows = np.flatnonzero(self.order(now) == j)
        return [marks.points([-0.05], [-r], radius=10, color=theme.INK, hollow=True) for r in rows]


def leading(now: Choosing, forward: bool) -> list[int]:
    """The two features that lead at this step; with nothing scored yet, the first two."""
    merit = np.zeros(len(now.chosen))
    if now.entropies is not None:
        merit = information(now.entropies)
    elif now.trials:
        merit = np.nan_to_num(now.trials[-1].mean(axis=1)) * (1 if forward else -1)
    rest = np.lexsort((-merit, ~now.chosen)).tolist()
    return list(dict.fromkeys([*(now.changed if forward else ()), *rest]))[:2]


def scatter(classes: Classes, pair: list[int]) -> list[Mark]:
    """The training rows on one or two features, each stretched over the panel."""
    X, names = (
        classes.X[:, pair],
        [short(classes.data.names[j], 22, classes.data.names) for j in pair],
    )
    spread = np.arange(len(X))[:, None] * [0.618, 0.755][: len(pair)] % 1
    X = X + 0.5 * spread * [j in classes.data.levels for j in pair]  # or a category is one line
    xy = ((X - X.min(axis=0)) / np.maximum(np.ptp(X, axis=0), 1e-300)).T
    up = xy[1] if len(pair) == 2 else np.linspace(0, 1, len(X))
    called = [classes.name(c) for c in range(len(classes.data.classes))]
    texts = [f"{names[0]} →", f"↑ {names[-1] if len(pair) == 2 else 'row order'}"]
    radius = 0.7 * classes.radius
    return [
        marks.points(xy[0], up, classes.y, radius=radius, names=called, panel="pair", uid="pair"),
        marks.labels([1.04], [-0.08], texts[:1], size=14, position="middle left", panel="pair"),
        marks.labels([-0.04], [1.08], texts[1:], size=14, position="middle right", panel="pair"),
    ]


def score_bars(scores: dict[str, float]) -> list[Mark]:
    """One bar for each accuracy; a mistake's is red."""
    y = -np.arange(len(scores), dtype=float)
    boxes = [box(0, share, at, 0.17) for share, at in zip(scores.values(), y, strict=True)]
    groups = [RED if name.startswith("Mistake") else GREEN for name in scores]
    texts = [f"{name}: {100 * share:.0f}%" for name, share in scores.items()]
    return [
        marks.areas([box(0, 1, at, 0.17) for at in y], [-1] * len(y), opacity=0.15, panel="scores"),
        marks.areas(boxes, groups, opacity=0.8, panel="scores"),
        marks.labels(0 * y, y + 0.43, texts, size=14, position="middle right", panel="scores"),
    ]
