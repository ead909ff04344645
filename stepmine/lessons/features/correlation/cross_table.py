"""Correlation with a category: the contingency table, beside the rows that it counts."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.correlation import Dependence, chi_squared_terms
from stepmine.lessons.features.correlation import arithmetic
from stepmine.lessons.features.correlation.picture import BALANCE, NEGATIVE, POSITIVE, entropy_bars
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Key, Panel, Panels, Row
from viz.table import Cell, TableRow, highlight, table, table_panel
from viz.text import fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.features.correlation.lesson import Correlation

MAX_DOWN, MAX_ACROSS = 12, 6  # categories; the rarer ones share one more place
NAMED = 4  # columns whose names fit under the dots; more just follow the table's order
DOTS = "rows"


class Side(NamedTuple):
    """The rows or the columns of the table that is drawn."""

    f: int  # its feature: 0 for x, 1 for y
    levels: list[int]  # those that have a place of their own
    place: Ints  # of every level
    names: list[str]  # of the places


def side(lesson: "Correlation", f: int, most: int) -> Side:
    totals, called = lesson.recording.result.counts.sum(axis=1 - f), lesson.levels[f]
    whole = len(totals) <= most + 1 or not lesson.categorical[f]
    levels = np.sort(np.argsort(-totals, kind="stable")[: None if whole else most]).tolist()
    place = np.full(len(totals), len(levels))
    place[levels] = range(len(levels))
    rest = [] if whole else [f"{len(totals) - most:,} others"]
    return Side(f, levels, place, [called[level] for level in levels] + rest)


class CrossTable:
    def __init__(self, lesson: "Correlation") -> None:
        self.lesson, self.result = lesson, lesson.recording.result
        (A, B), (x_coded, y_coded) = self.result.counts.shape, lesson.categorical
        # A number runs across, as on any axis, and a long list of categories runs down.
        f = int(not x_coded or (y_coded and A < B))
        self.down, self.across = side(lesson, f, MAX_DOWN), side(lesson, 1 - f, MAX_ACROSS)
        self.counts = self.pooled(self.result.counts)
        self.expected = self.pooled(self.result.expected)
        self.terms = self.pooled(chi_squared_terms(self.result.counts, self.result.expected))

        self.at = [s.place[lesson.bins[s.f]] for s in (self.down, self.across)]  # of each row
        up, across = self.at + np.random.default_rng(0).uniform(-0.32, 0.32, (2, lesson.n))
        self.xy = np.array([across if x_coded and y_coded else lesson.data.X[:, 1 - f], up])
        self.plain, self.signed = self.dots(False), self.dots(True)

    def pooled(self, grid: Floats | Ints) -> Floats:
        """Values (x levels, y levels), summed into the cells that are drawn."""
        down, across = (np.eye(len(s.names))[s.place] for s in (self.down, self.across))
        summed: Floats = down.T @ (grid.T if self.down.f else grid) @ across
        return summed

    def panels(self) -> Panels:
        down, across, plane = self.down, self.across, self.lesson.plane
        coded = self.lesson.categorical[across.f]
        narrow = len(across.names) <= NAMED
        dots = Panel(
            (-0.5, len(across.names) - 0.5) if coded else plane.ranges[across.f],
            (len(down.names) - 0.5, -0.5),
            "" if coded else plane.titles[across.f],  # hovering reads a titled axis as a number
            name=DOTS,
            ticks="y" if coded and not narrow else "xy",
            x_names=dict(enumerate(across.names)) if coded and narrow else {},
            y_names=dict(enumerate(down.names)),
        )
        return Column(
            Row(table_panel(), dots, shares=(4, 3) if narrow else (2, 1)),
            BALANCE,
            shares=(3, 1),
        )

    def scene(self, label: str, state: Dependence) -> Scene:
        scene = [self.table(label, state), *(self.plain if label == "bin" else self.signed)]
        if label == "cell" and state.chi2.stop - state.chi2.start == 1:
            level = divmod(state.chi2.start, state.counts.shape[1])
            row, column = (s.place[level[s.f]] for s in (self.down, self.across))
            scene.append(highlight(cells=[(row, column + 1)]))
        if state.entropies:
            scene += entropy_bars(state, label == "information")
        else:
            scene.append(self.summary(label, state))
        if label == "bin":
            return scene, [Key("a row, placed at random within its category")]
        written = "E: expected count" + " · +: adds to χ²" * bool(state.chi2.stop)
        keys = [Key("more than if independent", POSITIVE), Key("fewer", NEGATIVE)]
        return scene, [*keys, Key(written, swatch="none")]

    @cached_property
    def signs(self) -> Ints:
        """For each drawn cell, the group that says whether it holds more rows than expected."""
        excess = (self.counts - self.expected).round(9)
        return np.select([excess > 0, excess < 0], [POSITIVE, NEGATIVE], -1)

    def dots(self, signed: bool) -> list[Mark]:
        plane, f = self.lesson.plane, self.across.f
        cuts, bottom = self.result.cuts[f], len(self.down.names) - 0.5
        left, right = plane.ranges[f]
        if self.lesson.categorical[f]:
            edges = np.arange(-0.5, len(self.across.names), dtype=np.float64)
            left, cuts, right = edges[0], edges[1:-1], edges[-1]
        lines = [(x, -0.5, x, bottom) for x in cuts]
        lines += [(left, y, right, y) for y in np.arange(0.5, bottom)]
        group = self.signs[tuple(self.at)][plane.shown] if signed else None
        x, y = self.xy[:, plane.shown]
        radius = 0.6 * marks.point_radius(len(x))
        return [
            marks.segments(np.array(lines), color=theme.MUTED, width=1, panel=DOTS),
            marks.points(x, y, group, radius=radius, ids=plane.ids, panel=DOTS),
        ]

    def table(self, label: str, state: Dependence) -> Mark:
        counts, signs, names = self.counts.astype(int), self.signs, self.lesson.data.names
        finished = state.chi2.stop == state.counts.size

        def cell(row: int, column: int) -> Cell:
            plain = Cell(f"{counts[row, column]:,}")
            if label == "bin":
                return plain
            plain = plain._replace(below=f"E {num(self.expected[row, column], 3)}")
            added = finished
            if row < len(self.down.levels) and column < len(self.across.levels):
                a, b = (self.down.levels[row], self.across.levels[column])[:: 1 - 2 * self.down.f]
                added = a * state.counts.shape[1] + b < state.chi2.stop
                lines = [arithmetic.expectation(state, a, b), arithmetic.gap_term(state, a, b)]
                sums = (f"{s.name}: {s.expression} {s.sign} {s.result}" for s in lines[: 1 + added])
                plain = plain._replace(tip="\n".join(sums))
            if not added:
                return plain
            term = float(self.terms[row, column])
            depth = round(0.08 + 0.5 * term / float(self.terms.max() or 1), 2)
            return plain._replace(
                above=f"+{fixed(term, 3) if term < 1 else num(term, 3)}",
                tint=int(signs[row, column]),
                depth=depth,
            )

        def total(count: int) -> Cell:
            return Cell(f"{count:,}", strong=True)

        rows = [
            TableRow([name, *(cell(r, c) for c in range(counts.shape[1])), total(counts[r].sum())])
            for r, name in enumerate(self.down.names)
        ]
        rows.append(
            TableRow(["total", *map(total, [*counts.sum(axis=0), counts.sum()])], rule=True)
        )
        x, y = (f"{names[s.f]} ({'xy'[s.f]})" for s in (self.down, self.across))
        return table(["", *self.across.names, "total"], rows, caption=f"{x} by {y}", align="lc")

    def summary(self, label: str, state: Dependence) -> Mark:
        chi2 = state.chi2
        found = {
            "χ²": chi2.stop and num(chi2.total),
            "degrees of freedom": chi2.df and f"{chi2.df:,}",
            "p": chi2.df and arithmetic.p_text(chi2.p),
            "Cramér's V": label == "strength" and fixed(chi2.V, 3),
        }
        cells = [str(text or "–") for text in found.values()]
        return table(list(found), [cells], align="c", panel=BALANCE.name)

    def pointers(self, i: int) -> list[Mark]:
        cell = highlight(cells=[(self.at[0][i], self.at[1][i] + 1)])
        return [shapes.rings(*self.xy[:, i : i + 1], radius=8, panel=DOTS), cell]

    def notes(self) -> list[str]:
        return [
            f"The {len(s.levels)} commonest of the {len(s.place):,} categories of "
            f"{self.lesson.called[s.f]} are drawn. A cell of “others” adds up the counts, "
            "and the terms, of the cells that it stands for."
            for s in (self.down, self.across)
            if len(s.levels) < len(s.place)
        ]
