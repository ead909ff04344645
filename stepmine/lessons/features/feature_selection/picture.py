"""Feature selection: a row for each feature and a column for each round, beside the best pair."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Ints
from algos.feature_selection import Choosing, information
from stepmine.lessons.features.feature_selection.words import best
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.lesson import Scene
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.table import Cell, TableRow, highlight, table, table_panel

if TYPE_CHECKING:
    from stepmine.lessons.features.feature_selection.lesson import FeatureSelection


MAX_SHOWN = 20
MAX_PRECISE = 5  # rounds whose scores have room for a decimal
MAX_WRITTEN = 12  # earlier rounds keep only their colour, so that the names stay in view
BLUE, GREEN, RED = 0, 2, 5
MISTAKE = "Mistake, outside"
PENDING = Cell(tint=-1, depth=0.1)


class Board:
    def __init__(self, names: list[str], last: Choosing, forward: bool) -> None:
        self.names, self.last, self.forward = names, last, forward
        self.filters = last.entropies is not None
        merit = np.zeros(len(names))
        if last.entropies is not None:
            merit = information(last.entropies)
        elif last.trials:
            merit = last.trials[0].mean(axis=1) * (1 if forward else -1)
        picked = np.any([last.chosen, *last.picks], axis=0)
        self.ranked: Ints = np.lexsort((-merit, ~picked, ~last.chosen))[:MAX_SHOWN]
        self.ranked = self.ranked[np.lexsort((self.ranked, -merit[self.ranked]))]
        self.merit = merit
        self.scores = self.scored() if last.trials else {}

    def order(self, now: Choosing) -> Ints:
        """The features from the top down. A filter sorts them once it has chosen."""
        return (
            self.ranked if now.entropies is not None and now.chosen.any() else np.sort(self.ranked)
        )

    def marks(self, now: Choosing) -> list[Mark]:
        order, rows = self.order(now).tolist(), []
        for j in order:
            tint = BLUE if now.chosen[j] else None
            name = Cell(self.names[j], group=-1 if tint is None else tint, tint=tint, depth=0.25)
            cells = [name, *self.results(now, j), *self.picks(now, j)]
            rows.append(TableRow(cells, id=j + 1))
        best = enumerate(self.last.changed[: len(now.trials)], start=1)
        outlined = [(order.index(j), column) for column, j in best if j in order]
        # The latest comes first, to be kept in view.
        return [table(self.head(), rows, align="lc"), highlight(cells=outlined[::-1])]

    def head(self) -> list[Cell]:
        head, rounds = [Cell("feature")], len(self.last.trials)
        if self.filters:
            head.append(Cell("information, bits"))
        elif rounds:
            change = "added" if self.forward else "dropped"
            head.append(Cell(f"% right if {change}, by round", span=rounds))
        return head + [Cell("folds' picks")] * bool(self.last.picks)

    def scored(self) -> dict[int, list[Cell]]:
        """Each listed feature's score in every round; none once it is added or dropped."""
        scores = np.array(self.last.trials).mean(axis=2)
        low, high, decimals = np.nanmin(scores), np.nanmax(scores), int(len(scores) <= MAX_PRECISE)

        def cell(score: float) -> Cell:
            depth = round(float(0.9 * (score - low) / (high - low or 1)), 2)
            return Cell(f"{100 * score:.{decimals}f}", tint=GREEN, depth=depth)

        return {
            j: [Cell() if np.isnan(score) else cell(score) for score in scores[:, j]]
            for j in self.ranked.tolist()
        }

    def results(self, now: Choosing, j: int) -> list[Cell]:
        """Feature j's scores so far, and grey cells for those still to come."""
        if now.entropies is not None:
            bits, most = float(self.merit[j]), float(self.merit.max())
            return [Cell(f"{bits:.2f}", bar=bits / (most or 1), tint=GREEN, depth=0.8)]
        if self.filters:
            return [PENDING]
        done, rounds = len(now.trials), len(self.last.trials)
        cells = self.scores.get(j, [])[:done]
        early = [cell._replace(text="") for cell in cells[:-MAX_WRITTEN]]
        return [*early, *cells[-MAX_WRITTEN:], *[PENDING] * (rounds - done)]

    def picks(self, now: Choosing, j: int) -> list[Cell]:
        """A dot for each fold so far, filled if the selection without that fold took feature j."""
        dots = "".join("●" if picked[j] else "○" for picked in now.picks)
        folds = [f"without fold {f + 1}" for f, picked in enumerate(now.picks) if picked[j]]
        return [Cell(dots, tip=", ".join(folds))] * bool(self.last.picks)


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


def accuracies(scores: dict[str, float]) -> Mark:
    """One bar for each accuracy; a mistake's is red."""
    rows = []
    for name, share in scores.items():
        group = RED if name == MISTAKE else GREEN
        rows.append(TableRow([name, Cell(f"{share:.0%}", bar=share, tint=group, depth=0.8)]))
    return table([], rows, panel="scores")


def panels(lesson: "FeatureSelection") -> Panels:
    bars = max(len(lesson.scores(lesson.recording.steps[-1])), 1)
    pair = Panel((-0.05, 1.05), (-0.14, 1.14), name="pair", ticks="")
    side = Column(pair, table_panel("scores"), shares=(8 - bars, bars))
    return Row(table_panel(), side, shares=(2, 1))


def scenes(lesson: "FeatureSelection") -> Iterator[Scene]:
    clouds: dict[tuple[int, ...], list[Mark]] = {}
    legend = [Key(name, k) for k, name in enumerate(lesson.data.classes)]
    legend.append(Key("blue row = chosen", swatch="none"))
    for step in lesson.recording.steps:
        now, scores = step.state, lesson.scores(step)
        pair = leading(now, lesson.forward)
        if tuple(pair) not in clouds:
            clouds[tuple(pair)] = scatter(lesson.classes, pair)
        yield [*lesson.board.marks(now), *clouds[tuple(pair)], accuracies(scores)], legend


def curve(lesson: "FeatureSelection") -> Curve:
    states = [step.state for step in lesson.recording.steps]
    if lesson.params["method"] == "filter":
        bits = [None if s.entropies is None else information(s.entropies) for s in states]
        means = [
            None if b is None else float((b[s.chosen] if s.chosen.any() else b).mean())
            for b, s in zip(bits, states, strict=True)
        ]
        return Curve("Mean information of the features left, bits", [Series("bits", means)])
    scores = [best(s.trials[-1]) if s.trials else None for s in states]
    series = [Series("search", scores, percent=True)]
    if lesson.last.inside:
        fair = [float(np.mean(s.inside)) if s.inside else None for s in states]
        series.append(Series("selecting inside folds", fair, theme.colour(2), percent=True))
    return Curve("Best score: for choosing, not for judging", series, from_zero=False)
