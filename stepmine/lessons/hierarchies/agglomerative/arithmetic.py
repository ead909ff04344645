"""The distance between two clusters, worked out from its definition as a student would."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from algos.agglomerative import Cut, Merged
from algos.core.arrays import Floats, Ints
from algos.parts.numbers.distances import distances
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.given_distances import apart
from stepmine.lessons.kit.plane import Plane
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.hierarchies.agglomerative.lesson import Agglomerative


State = Merged | Cut
BLOCK = 128
MAX_TABLED = 10  # so few rows have their distances listed, to be worked by hand


class Gap(NamedTuple):
    value: float
    pair: tuple[int, int] | None  # the two rows that decide it, if two do


class Ruler:
    """Measures on the plane's data, or on a given matrix that the plane only mimics."""

    def __init__(self, plane: Plane, linkage: str, matrix: Floats | None) -> None:
        self.plane, self.X, self.linkage, self.matrix = plane, plane.data.X, linkage, matrix

    def between(self, A: Ints, B: Ints) -> Floats:
        return distances(self.X[A], self.X[B]) if self.matrix is None else self.matrix[A][:, B]

    def blocks(self, A: Ints, B: Ints) -> Iterator[tuple[Ints, Floats]]:
        for first in range(0, len(B), BLOCK):
            yield B[first : first + BLOCK], self.between(B[first : first + BLOCK], A)

    def mean(self, A: Ints, B: Ints, power: int = 1) -> float:
        return sum(float((D**power).sum()) for _, D in self.blocks(A, B)) / (len(A) * len(B))

    def centres_apart(self, A: Ints, B: Ints) -> float:
        """The squared distance between the two means."""
        if self.matrix is None:
            a, b = (self.X[rows] - self.X[A[0]] for rows in (A, B))  # equal rows give exactly 0
            return float(((a.mean(axis=0) - b.mean(axis=0)) ** 2).sum())
        return max(self.mean(A, B, 2) - (self.mean(A, A, 2) + self.mean(B, B, 2)) / 2, 0)

    def gap(self, A: Ints, B: Ints) -> Gap:
        if self.linkage in ("single", "complete") or len(A) == len(B) == 1:
            sign, found = -1 if self.linkage == "complete" else 1, []
            for rows, D in self.blocks(A, B):
                b, a = divmod(int(D.argmin() if sign > 0 else D.argmax()), len(A))
                found.append(Gap(float(D[b, a]), (int(A[a]), int(rows[b]))))
            return min(found, key=lambda gap: sign * gap.value)
        if self.linkage == "average":
            return Gap(self.mean(A, B), None)
        weight = 2 * len(A) * len(B) / (len(A) + len(B))
        return Gap(float(np.sqrt(weight * self.centres_apart(A, B))), None)

    def written(self, A: Ints, B: Ints, gap: Gap) -> list[Line]:
        a, b, plane = len(A), len(B), self.plane
        if gap.pair and a * b == 1:
            return apart(plane, self.matrix, *gap.pair)
        if self.linkage == "ward":
            squared = self.centres_apart(A, B)
            first = [remark(f"The matrix implies a squared gap of {num(squared)} between means.")]
            if self.matrix is None:
                means = plane.difference(self.X[A].mean(axis=0), self.X[B].mean(axis=0))
                first = [worked("means' gap²", means, squared), *plane.footnote()]
            ward = f"√(2 × {a} × {b} / ({a} + {b}) × {num(squared)})"
            return [*first, worked("Ward", ward, gap.value, strong=True)]
        terms = [num(d) for d in self.between(A, B).ravel()] if a * b <= 5 else []
        if gap.pair:
            word, pick = ("nearest", "min") if self.linkage == "single" else ("farthest", "max")
            said = remark(f"The {word} pair is {' and '.join(map(plane.row, gap.pair))}:")
            if not terms:
                return [said, *apart(plane, self.matrix, *gap.pair)]
            return [said, worked("", f"{pick}({', '.join(terms)})", gap.value, strong=True)]
        total = f"({' + '.join(terms)})" if terms else num(gap.value * a * b, 5)
        return [
            remark(f"The mean of all {a * b:,} distances between them:"),
            worked("", f"{total} / ({a} × {b})", gap.value, strong=True),
        ]

    def drawn(self, A: Ints, B: Ints, gap: Gap) -> Mark:
        """What was measured: the deciding pair, the two means, or a fan of pairs."""
        xy = self.plane.xy.T
        if gap.pair:
            return marks.segments(xy[list(gap.pair)].ravel(), width=3)
        if self.linkage == "ward":
            return marks.segments(np.hstack([xy[A].mean(axis=0), xy[B].mean(axis=0)]), width=3)
        a, b = (xy[rows[:: -(-len(rows) // 5)]] for rows in (A, B))
        ends = np.hstack([np.repeat(a, len(b), axis=0), np.tile(b, (len(a), 1))])
        return marks.segments(ends, color=theme.MUTED, width=1)

    def table(self, clusters: list[Ints]) -> Floats:
        """The distance between every two of a few clusters."""
        table = np.zeros((len(clusters), len(clusters)))
        for i, j in zip(*np.triu_indices(len(clusters), 1), strict=True):
            table[i, j] = table[j, i] = self.gap(clusters[i], clusters[j]).value
        return table

    def short(self, rows: Ints) -> str:
        return ", ".join(self.plane.name(i) for i in sorted(rows.tolist()))

    def called(self, rows: Ints) -> str:
        """A cluster, as a sentence calls it."""
        if len(rows) == 1:
            return self.plane.row(rows[0])
        if len(rows) <= 5 and len(self.short(rows)) <= 20:
            return "{" + self.short(rows) + "}"
        return f"a cluster of {len(rows):,}"


def explain(lesson: "Agglomerative", i: int) -> Iterator[Working]:
    view, ruler, tree = lesson.view, lesson.ruler, lesson.view.tree
    title = lesson.plane.title(i) if ruler.matrix is None else lesson.plane.row(i)
    leaf = view.leaf_x[i]
    above = np.flatnonzero((tree.bounds[:, 0] < leaf) & (leaf < tree.bounds[:, 2]))
    other = int(np.where(np.arange(lesson.n) == i, np.inf, lesson.D[i]).argmin())
    alone = [remark(f"Still alone. Its nearest point is {lesson.plane.row(other)}:")]
    workings = {
        -1: Working(title, alone + apart(lesson.plane, ruler.matrix, i, other), view.followed(i))
    }
    for step in lesson.recording.steps:
        made = above[above >= step.state.clusters - 1]
        link = int(made[0]) if len(made) else -1
        if link not in workings:
            A, B = tree.branches(link)
            said = f"Its latest merge joined {ruler.called(A)} and {ruler.called(B)}."
            lines = [remark(said), *ruler.written(A, B, lesson.gap(link))]
            drawn = [view.bold_link(link, theme.ACCENT), *view.followed(i)]
            workings[link] = Working(title, lines, drawn)
        yield workings[link]
