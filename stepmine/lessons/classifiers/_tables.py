"""Naive Bayes' picture: a card for each feature's table or bells, and the product beneath."""

import numpy as np

from algos.arrays import Floats
from algos.naive_bayes import Counts, NaiveBayes, Normals
from algos.posteriors import softmax
from stepmine.data.dataset import Dataset
from stepmine.lessons.classifiers._sums import from_log, likeliest
from stepmine.lessons.plane import padded
from stepmine.lessons.rectangles import box
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.names import short
from viz.text import num, percent

CATEGORIES, FACTORS = 5, 4  # shown on a card, and in the product
FIRST = 0.37  # of a card's width is for the categories' names


def fraction(above: float, below: float) -> str:
    text = f"{num(above, 8)}/{num(below, 8)}"
    return text if len(text) <= 7 else num(above / below, 3)


def factor(table: Counts | Normals, c: int, value: float, digits: int = 4) -> str:
    if isinstance(table, Normals):
        return from_log(float(table.log_factors(np.array([value]))[c, 0]), digits)
    known = table.knows(np.array([value]))[0]
    return fraction(table.above[c, round(value)], table.below[c]) if known else "1"


class Cards:
    """Two rows of cards, each one unit square. Further features go on further pages."""

    def __init__(
        self, model: NaiveBayes, data: Dataset, case: Floats, columns: int, panel: str
    ) -> None:
        self.model, self.data, self.case = model, data, case
        self.columns, self.panel = columns, panel
        self.shown = likeliest(model.scores(case[None])[:, 0])
        self.across = np.linspace(FIRST, 0.96, len(self.shown) + 1)
        self.drawn: dict[tuple[int, bool], list[Mark]] = {}

    def page(self, j: int) -> range:
        size = 2 * self.columns
        return range(j // size * size, min(j // size * size + size, len(self.model.tables)))

    def corner(self, j: int) -> Floats:
        """The card's top left."""
        row, column = divmod(j % (2 * self.columns), self.columns)
        return np.array([column, -row], dtype=float)

    def codes(self, j: int, table: Counts) -> list[int]:
        """The commonest categories, and always the new case's."""
        totals = table.counts.sum(axis=0).astype(float)
        totals[(np.arange(len(totals)) == self.case[j]) & (totals > 0)] = np.inf
        return [code for code in likeliest(totals, CATEGORIES) if totals[code]]

    def card(self, j: int, filled: bool) -> list[Mark]:
        if (j, filled) not in self.drawn:
            table, corner = self.model.tables[j], self.corner(j)
            rule = np.tile(corner, 2) + np.array([0.02, -0.21, 0.96, -0.21])
            name = short(
                self.data.names[j], 12 if isinstance(table, Counts) else 26, self.data.names
            )
            self.drawn[j, filled] = [
                marks.segments(rule, color=theme.MUTED, width=1, panel=self.panel),
                self.text(j, [(0.02, -0.12, name)], theme.INK, 15, "middle right"),
                *(
                    self.counts(j, table, filled)
                    if isinstance(table, Counts)
                    else self.bells(j, table) * filled
                ),
            ]
        return self.drawn[j, filled]

    def text(
        self,
        j: int,
        cells: list[tuple[float, float, str]],
        color: str | list[str] = theme.INK,
        size: int = 15,
        position: str = "middle center",
    ) -> Mark:
        x, y, texts = zip(*cells, strict=True)
        left, top = self.corner(j)
        return marks.labels(
            left + np.array(x),
            top + np.array(y),
            texts,
            color=color,
            size=size,
            position=position,
            panel=self.panel,
        )

    def counts(self, j: int, table: Counts, filled: bool) -> list[Mark]:
        codes, middles = self.codes(j, table), (self.across[1:] + self.across[:-1]) / 2
        up = rows_of(len(codes))
        heights = (up[1:] + up[:-1]) / 2
        names = [
            (0.02, y, short(self.data.levels[j][v], 11, self.data.levels[j]))
            for y, v in zip(heights, codes, strict=True)
        ]
        heads = [
            (
                x,
                -0.12,
                short(
                    self.data.classes[c],
                    12 // self.columns if len(middles) > 2 else 9,
                    self.data.classes,
                ),
            )
            for x, c in zip(middles, self.shown, strict=True)
        ]
        size = 14 if len(middles) < 3 else 11
        card = [
            self.text(j, names, size=14, position="middle right"),
            self.text(j, heads, [theme.colour(c) for c in self.shown], size),
        ]
        if not filled:
            return card
        cells, bars = [], []
        for place, c in enumerate(self.shown):
            left, right = self.across[place : place + 2] + np.array([0.01, -0.01])
            for row, v in enumerate(codes):
                end = left + (right - left) * table.above[c, v] / table.below[c]
                bars.append(self.corner(j) + box(left, up[row + 1] + 0.015, end, up[row] - 0.015))
                cells.append((middles[place], heights[row], factor(table, c, v)))
        groups = np.repeat(self.shown, len(codes)).tolist()
        shaded = marks.areas(bars, groups, opacity=0.4, panel=self.panel)
        return [*card, shaded, self.text(j, cells, size=size + 2)]

    def example(self, j: int, table: Counts) -> tuple[int, int]:
        """A cell's class and category: the new case's category, where it is commonest."""
        known = table.knows(self.case[[j]])[0]
        v = round(self.case[j]) if known else self.codes(j, table)[0]
        return max(self.shown, key=lambda c: table.counts[c, v] / table.below[c]), v

    def outlined(self, j: int, table: Counts) -> Mark:
        """A box round the example."""
        (c, v), codes = self.example(j, table), self.codes(j, table)
        place, row, up = self.shown.index(c), codes.index(v), rows_of(len(codes))
        cell = box(self.across[place], up[row + 1], self.across[place + 1], up[row])
        return marks.segments(shapes.sides(self.corner(j) + cell), width=2, panel=self.panel)

    def along(self, j: int, value: float | Floats) -> Floats:
        low, high = self.span(j)
        places: Floats = 0.02 + 0.94 * np.clip((np.asarray(value) - low) / (high - low), 0, 1)
        return places

    def span(self, j: int) -> tuple[float, float]:
        low, high = padded(self.data.X[:, j])
        return low - 0.1 * (high - low), high + 0.1 * (high - low)

    def bells(self, j: int, table: Normals) -> list[Mark]:
        x = np.sort(np.concatenate([np.linspace(*self.span(j), 60), table.means[self.shown]]))
        logs = table.log_factors(x)[self.shown]
        heights = np.exp(logs - logs.max())
        (left, top), across = self.corner(j), self.along(j, np.array([x[0], *x, x[-1]]))
        curves = [
            marks.line(
                left + across,
                top - 0.76 + 0.5 * np.array([0, *height, 0]),
                theme.colour(c),
                fill=0.2,
                panel=self.panel,
            )
            for c, height in zip(self.shown, heights, strict=True)
        ]
        places = np.linspace(0, 0.98, 2 * len(self.shown) + 1)[1::2]
        cells = [
            (at, -0.86, f"{num(table.means[c], 3)} ± {num(table.variances[c] ** 0.5, 2)}")
            for at, c in zip(places, self.shown, strict=True)
        ]
        colours = [theme.colour(c) for c in self.shown]
        return [*curves, self.text(j, cells, colours, 14 if len(cells) < 3 else 12)]

    def pointer(self, features: range, x: Floats, color: str = theme.INK) -> Mark:
        """Where the point x (d,) reads its factors off these cards."""
        lines = [np.empty((0, 4))]
        for j in features:
            table, corner = self.model.tables[j], self.corner(j)
            if isinstance(table, Normals):
                at = float(self.along(j, x[j]))
                lines.append(np.tile(corner, 2) + np.array([[at, -0.78, at, -0.23]]))
            elif round(x[j]) in (codes := self.codes(j, table)):
                row, up = codes.index(round(x[j])), rows_of(len(codes))
                lines.append(shapes.sides(corner + box(0.01, up[row + 1], 0.97, up[row])))
        return marks.segments(np.vstack(lines), color=color, width=2, panel=self.panel)

    def heading(self, j: int) -> str:
        """The new case's category, or else the feature's name, cut to fit a narrow column."""
        name, value = self.data.names[j], self.data.levels.get(j, [])[round(self.case[j]) :][:1]
        return short(value[0], 9, self.data.levels[j]) if value else short(name, 9, self.data.names)

    def product(self, used: int, logs: Floats | None, final: bool) -> list[Mark]:
        """The new case's line for each class, on a panel 100 wide. `logs` (K,) is the product."""
        model, panel, start = self.model, "product", max(0, used - FACTORS)
        earlier = list(model.log_products(self.case[None]))[start][:, 0] if start else None
        heads = [(21.0, "so far" if start else "prior")]
        cells, bars = [], []
        for j in range(start, used):
            heads.append((33 + 12 * (j - start), self.heading(j)))
        for row, c in enumerate(self.shown, 1):
            prior = fraction(model.sizes[c], model.sizes.sum())
            cells.append((21.0, -row, prior if earlier is None else from_log(earlier[c], 2)))
            cells += [
                (x, -row, "× " + factor(model.tables[j], c, self.case[j], 2))
                for (x, _), j in zip(heads[1:], range(start, used), strict=True)
            ]
            if logs is not None:
                cells.append((81.5, -row, from_log(logs[c], 3)))
            if logs is not None and final:
                share = float(softmax(model.usable(logs[:, None]))[c, 0])
                cells.append((94.5, -row, percent(share)))
                bars.append(box(88.5, -row - 0.4, 88.5 + 12 * share, -row + 0.4))
        if logs is not None:
            heads += [(81.5, "product"), *[(94.5, "posterior")] * final]
        x, y, texts = zip(*cells, strict=True)
        rows = -np.arange(1, len(self.shown) + 1)
        return [
            marks.segments(np.array([0, -0.45, 101, -0.45]), color=theme.MUTED, panel=panel),
            marks.areas(bars, self.shown[: len(bars)], opacity=0.45, panel=panel),
            marks.labels(x, y, texts, size=16 if max(map(len, texts)) < 8 else 13, panel=panel),
            marks.labels(
                [x for x, _ in heads],
                np.zeros(len(heads)),
                [text for _, text in heads],
                color=theme.MUTED,
                panel=panel,
            ),
            marks.labels(
                np.zeros(len(rows)),
                rows,
                [short(self.data.classes[c], 10, self.data.classes) for c in self.shown],
                color=[theme.colour(c) for c in self.shown],
                size=16,
                position="middle right",
                panel=panel,
            ),
        ]


def rows_of(count: int) -> Floats:
    """The lines between a card's rows, from the top."""
    return -0.23 - min(0.22, 0.74 / count) * np.arange(count + 1.0)
