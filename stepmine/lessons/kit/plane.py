"""The plane on which data with any number of features is drawn."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import BadInput
from algos.core.arrays import Floats, Ints
from algos.parts.numbers.projection import principal_plane
from stepmine.data.dataset import Dataset
from stepmine.data.options import Names
from stepmine.data.table import find
from stepmine.lessons.kit.arithmetic import MAX_TERMS, operand, remark
from stepmine.lessons.kit.axes import jitter
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Line, Panel, Range
from viz.text import fixed, num, percent

AXES = Names("View", "Two features to draw, or principal for the principal plane.", default=())
PRINCIPAL = ("principal",)
MAX_DRAWN = 100_000
LABELLED, MAX_NAMED = 20, 100  # so few points carry their row's number, or its own name

Cuts = Sequence[tuple[int, float]]  # (feature, threshold)


class Plane:
    """Two features, the principal plane, or for a single feature a strip.

    Screen coordinates are `(x - origin) @ basis.T`. The rows lie at `exact` (2, n) and are drawn
    at `xy`, which differs after `spread`: point at a row with `xy`, and calculate with `exact`.
    """

    def __init__(
        self,
        data: Dataset,
        axes: tuple[str, ...],
        rng: Generator,
        preferred: Ints | None = None,
        most: int = MAX_DRAWN,
    ) -> None:
        """With no `axes` asked for, show the `preferred` two features, or the principal plane."""
        self.data, X = data, data.X
        n, self.d = X.shape
        self.features = self.chosen(axes, preferred)
        self.notes = []
        if self.features is None:
            self.origin: Floats = X[data.train].mean(axis=0)
            self.basis, shares = principal_plane(X[data.train])
            self.titles = [f"principal axis {a + 1} ({percent(shares[a])})" for a in (0, 1)]
            self.notes.append(
                f"All {self.d} features are used. The view is their principal plane, which keeps "
                f"{percent(shares.sum())} of the variance."
            )
        else:
            self.origin, self.basis = np.zeros(self.d), np.zeros((2, self.d))
            self.basis[range(len(self.features)), self.features] = 1
            self.titles = [*(axis_title(data, j) for j in self.features), ""][:2]
            if self.d > 2:
                self.notes.append(f"All {self.d} features are used. The view shows two of them.")
        self.exact = self.xy = self.basis @ (X - self.origin).T  # (2, n)
        if self.d == 1 and n > LABELLED:
            self.xy[1] = rng.uniform(-1, 1, n)
            self.notes.append("There is one feature; points are spread upward only to be seen.")

        self.shown: Ints | slice = slice(None)
        if n > most:
            self.shown = np.sort(rng.choice(n, most, replace=False))
            self.notes.append(f"All {n:,} rows are used; a random {most:,} are drawn.")
        self.x, self.y = self.xy[:, self.shown]
        self.jittered, self.true_shown = "", dict[str, Floats]()
        self.ids = (data.rows[self.shown] + 1).astype(np.uint32)
        self.ranges = [padded(self.xy[0]), padded(self.xy[1]) if self.d > 1 else (-1.6, 1.6)]
        self.decimals = [decimals(values) for values in X[:: max(1, n // 2000)].T]

    def chosen(self, axes: tuple[str, ...], preferred: Ints | None) -> list[int] | None:
        if self.d == 1 or (not axes and self.d == 2):
            return list(range(self.d))
        if not axes or axes == PRINCIPAL:
            return None if axes or preferred is None else preferred.tolist()
        if len(axes) != 2:
            raise BadInput("axes must name two different features, or be principal.")
        return [self.data.names.index(find(name, self.data.names, "feature")) for name in axes]

    def spread(self, cuts: Cuts = (), axes: str = "xy") -> None:
        """Jitter the rows along those of `axes` on which they pile up, but across no cut."""
        xy, again = self.exact.copy(), bool(self.jittered)
        self.jittered = ""
        for a, axis in enumerate(axes[: self.d]):
            own = [t for f, t in cuts if self.features and f == self.features[a]]
            # With a generator of its own, so that the lesson's samples do not depend on the view.
            if (drawn := jitter(xy[a], np.array(own), np.random.default_rng(a))) is not None:
                xy[a], self.jittered = drawn, self.jittered + axis
                if not again:
                    self.ranges[a] = padded(np.append(drawn, self.exact[a]))
        if not self.jittered:
            return
        self.xy, (self.x, self.y) = xy, xy[:, self.shown]
        self.true_shown = self.true(self.shown)
        if not again:
            way = {"x": "sideways", "y": "up and down", "xy": "both ways"}[self.jittered]
            self.notes.append(
                f"Rows with equal values are jittered {way}, only to be seen. Hovering and all "
                "results use the true values."
            )

    def true(self, rows: Ints | slice) -> dict[str, Floats]:
        """To add to a mark of these rows, so that hovering reads where they really lie."""
        return {f"true_{axis}": self.exact["xy".index(axis), rows] for axis in self.jittered}

    def include(self, points: Floats) -> None:
        """Widen the view to hold a typed start."""
        for a, values in enumerate(self.project(points).T[: min(self.d, 2)]):
            self.ranges[a] = padded(np.concatenate([self.xy[a], values]))

    def panel(self, equal: bool, **options: Any) -> Panel:
        ticks: Any = "xy" if self.d > 1 else "x"
        x_title, y_title = self.titles
        x, y = self.ranges
        return Panel(x, y, x_title, y_title, equal=equal and self.d > 1, ticks=ticks, **options)

    def project(self, points: Floats) -> Floats:
        """(m, d) to (m, 2)."""
        flat: Floats = (points - self.origin) @ self.basis.T
        return flat

    @cached_property
    def through(self) -> Floats:
        """The point (d,) that a slice holds: the new case, or else a typical row."""
        if self.data.through is not None:
            return self.data.through
        encoding = self.data.encoding
        if self.features is None or encoding is None or encoding.names() != self.data.names:
            return self.origin
        return encoding.encode(())

    def lift(self, xy: Floats, through: Floats) -> Floats:
        """(m, 2) to (m, d), on the plane that passes through the point `through` (d,)."""
        lifted: Floats = through + (xy - self.project(through)) @ self.basis
        if self.features is not None:  # exactly, so that a threshold is not missed by rounding
            lifted[:, self.features] = xy[:, : len(self.features)]
        return lifted

    def moved(self, point: Floats, xy: Floats) -> Floats:
        """`point` dragged to `xy`, rounded so that a link stays short."""
        lifted = self.lift(xy[None], point)[0]
        return np.array([round(v, p) for v, p in zip(lifted.tolist(), self.decimals, strict=True)])

    def surroundings(self, times: float) -> list[Range]:
        """A box this many times the view's longer side, for marks that must outlast zooming out."""
        reach = times * max(high - low for low, high in self.ranges[: min(self.d, 2)]) / 2
        box = [((low + high) / 2 - reach, (low + high) / 2 + reach) for low, high in self.ranges]
        return box if self.d > 1 else [box[0], (-50, 50)]

    def points(self, labels: NDArray[Any] | None = None, **options: Any) -> Mark:
        group = None if labels is None else labels[self.shown]
        return marks.points(self.x, self.y, group, ids=self.ids, **options) | self.true_shown

    def row_labels(self, y: Floats | None = None) -> list[Mark]:
        if len(self.ids) > (MAX_NAMED if self.data.table.label else LABELLED):
            return []
        up = self.y if y is None else y
        return [
            marks.names(
                self.x, up, self.names, color=theme.MUTED, position="around", gap=4, rank=-1
            )
        ]

    def ring(self, i: int) -> Mark:
        return shapes.rings(*self.xy[:, i : i + 1])

    def rays(self, i: int, ends: Floats, chosen: int) -> list[Mark]:
        """Dashed lines from point i to each of `ends` (k, 2), and a solid one to the chosen."""
        lines = np.column_stack([np.tile(self.xy[:, i], (len(ends), 1)), ends])
        dashed = marks.segments(lines, width=1, dashed=True, uid="rays")
        solid = (
            [marks.segments(lines[chosen], width=2.2, uid=f"ray{chosen}")] if chosen >= 0 else []
        )
        return [dashed, *solid, self.ring(i)]

    def name(self, i: int) -> str:
        """The row's own name if it has one, else its number."""
        table, row = self.data.table, int(self.data.rows[i])
        return str(table.cells[table.label].iloc[row]) if table.label else str(row + 1)

    @cached_property
    def names(self) -> list[str]:
        """Of the rows that are drawn."""
        return [self.name(i) for i in np.arange(len(self.data.rows))[self.shown]]

    def row(self, i: int) -> str:
        """As a sentence calls it."""
        name, number = self.name(i), str(self.data.rows[i] + 1)
        return f"row {number}" + ("" if name == number else f" ({name})")

    def value(self, feature: int, value: float, more: int = 0) -> str:
        return fixed(value, self.decimals[feature] + more)

    def written(self, point: Floats) -> Iterator[str]:
        """Its first few coordinates, each with as many decimals as its feature's spread needs."""
        return map(fixed, point[:MAX_TERMS].tolist(), self.decimals)

    def at(self, point: Floats) -> str:
        if words := self.data.words:
            return f"({', '.join(words.strongest(point, 4))}, …)"
        text = ", ".join(self.written(point)) + ", …" * (self.d > MAX_TERMS)
        return text if self.d == 1 else f"({text})"

    def title(self, i: int) -> str:
        return f"{self.row(i)} at {self.at(self.data.X[i])}"

    def difference(self, a: Floats, b: Floats, absolute: bool = False) -> str:
        """The sum of squared or absolute differences, with its largest terms written out."""
        apart = np.abs(a - b)
        sizes = np.where(apart > 1e-13 * np.abs(a), apart, 0) ** (1 if absolute else 2)
        order = np.argsort(-sizes, kind="stable")
        shown, rest = sorted(order[:MAX_TERMS].tolist()), sizes[order[MAX_TERMS:]]
        pairs = [(f, float(a[f]), float(b[f])) for f in shown]
        exact, more = float(sizes[shown].sum()), 0
        while (
            exact
            and more < 8
            and abs(self.rounded(pairs, more, absolute) - exact) > 0.005 * sizes.sum()
        ):
            more += 1  # until a calculator comes near the result
        gaps = [
            f"{self.value(f, u, more)} − {operand(self.value(f, v, more))}" for f, u, v in pairs
        ]
        terms = [f"|{gap}|" if absolute else f"({gap})²" for gap in gaps]
        return " + ".join(terms + [num(float(rest.sum()))] * (len(rest) > 0))

    def rounded(self, pairs: list[tuple[int, float, float]], more: int, absolute: bool) -> float:
        places = [self.decimals[f] + more for f, _, _ in pairs]
        gaps = (round(u, p) - round(v, p) for (_, u, v), p in zip(pairs, places, strict=True))
        return sum(abs(gap) if absolute else gap * gap for gap in gaps)

    def footnote(self) -> list[Line]:
        more = self.d - MAX_TERMS
        return [remark(f"The largest terms, then the other {more} summed.")] if more > 0 else []


def axis_title(data: Dataset, j: int) -> str:
    if data.encoding is None or data.encoding.names() != data.names:
        return data.names[j]
    feature = data.encoding.how.features[j]
    return data.names[j] + " (scaled)" * ((feature.centre, feature.unit) != (0, 1))


def padded(values: Floats) -> Range:
    low, high = float(values.min()), float(values.max())
    margin = 0.07 * (high - low) or max(1.0, abs(low) * 1e-6)
    return low - margin, high + margin


def decimals(values: Floats) -> int:
    spread = float(np.ptp(values)) or 1.0
    return max(2 - math.floor(math.log10(spread) - 0.3), 2 if spread < 1000 else 0)
