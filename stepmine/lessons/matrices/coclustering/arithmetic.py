"""A table of counts as co-clustering's lesson speaks of it: names, top columns, arithmetic."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from algos import BadInput
from algos.coclustering import CoClustering, divergences, lift, mutual_information, prototypes
from algos.core.arrays import Floats, Ints, Mask
from algos.parts.clusters.sparse_joint import as_joint
from stepmine.data.matrices import Counts
from stepmine.data.table import quoted
from stepmine.lessons.kit.arithmetic import enough_digits, operand, remark, worked
from viz.names import short
from viz.scene import Line, Working
from viz.text import letter, num

if TYPE_CHECKING:
    from stepmine.lessons.matrices.coclustering.lesson import Coclustering


SIDES = ("row", "column")
NAMED = (24, 14)  # the most rows and columns whose names fit in the picture
SCORED = 1000  # rows in the silhouette
COMPARED = 4  # prototypes in an item's arithmetic


def cluster_name(side: int, j: int) -> str:
    """Row clusters have letters and column clusters numbers."""
    return str(j + 1) if side else letter(j)


def is_one_way(state: CoClustering) -> bool:
    return bool(state.table.shape[1] == len(state.labels[1]))


def before_move(state: CoClustering) -> CoClustering:
    """The clusters whose prototypes this step compared with."""
    assert state.was is not None
    assert state.compared is not None
    labels = (state.labels[0], state.was) if state.side else (state.was, state.labels[1])
    return state._replace(labels=labels, table=state.compared)


def changed(state: CoClustering) -> Mask:
    """Which of its side's items this step moved."""
    moved: Mask = state.labels[state.side] != before_move(state).labels[state.side]
    return moved


class Topic(NamedTuple):
    name: str
    row_cluster: int  # the one that favours it most
    columns: list[str]  # the most telling first


class Counted:
    """The rows and columns that hold any counts. Side 0 is the rows and side 1 the columns."""

    def __init__(self, counts: Counts) -> None:
        matrix = counts.matrix
        self.kept = np.flatnonzero(matrix.sum(axis=1)), np.flatnonzero(matrix.sum(axis=0))
        if not len(self.kept[0]):
            raise BadInput("Every count is 0, so there is nothing to cluster.")
        self.matrix = matrix[self.kept[0]][:, self.kept[1]]
        self.joint = as_joint(self.matrix)
        self.names = (
            [counts.rows[i] for i in self.kept[0]],
            [counts.columns[j] for j in self.kept[1]],
        )
        # Rows and columns are followed by one run of numbers, the rows first.
        self.ids = self.kept[0] + 1, self.kept[1] + 1 + len(counts.rows)
        self.telling = np.argsort(-self.joint.marginal[1] * self.joint.own[1], kind="stable")

    def called(self, side: int, i: int) -> str:
        name = self.names[side][i]
        numbered = name == str(self.kept[side][i] + 1)
        return f"{SIDES[side]} {name if numbered else quoted([short(name, 28, self.names[side])])}"

    def topics(self, state: CoClustering, most: int, words: int) -> list[Topic]:
        """The `most` column clusters that hold most information; one-way, the row clusters."""
        ratio = lift(state.table)
        held = state.table * np.log2(ratio, out=np.zeros(ratio.shape), where=ratio > 0)
        if is_one_way(state):
            held = held[:most, state.labels[1]]
            tops = (np.argsort(-row, kind="stable")[: min(words, (row > 0).sum())] for row in held)
            return [Topic(letter(g), g, [self.names[1][j] for j in t]) for g, t in enumerate(tops)]
        ranked, favours = state.labels[1][self.telling], held.argmax(axis=0)
        chosen = np.sort(np.argsort(-held.sum(axis=0), kind="stable")[:most])
        if len(favours) > 4 or len(ranked) > NAMED[1]:
            chosen = chosen[favours[chosen].argsort(kind="stable")]
        return [
            Topic(
                str(c + 1),
                int(favours[c]),
                [self.names[1][j] for j in self.telling[ranked == c][:words]],
            )
            for c in chosen
        ]

    def against(self, state: CoClustering, side: int, i: int) -> tuple[Ints, Floats, Floats]:
        """Where item i has counts (s,), its distribution there (s,), and each prototype's."""
        p, marginal = self.joint.p[side], self.joint.marginal
        span = slice(p.indptr[i], p.indptr[i + 1])
        where = p.indices[span]
        ratio = lift(state.table.T if side else state.table)[:, state.labels[1 - side][where]]
        return where, p.data[span] / marginal[side][i], ratio * marginal[1 - side][where]

    def costs(self, state: CoClustering, side: int) -> Floats:
        """The divergence from each item of a side to each of its prototypes."""
        table, other = state.table.T if side else state.table, 1 - side
        q = prototypes(table, self.joint.marginal[other], state.labels[other])
        return divergences(self.joint.given[side], q)

    def divergences(
        self, state: CoClustering, side: int, i: int, own: int, whole: bool = False
    ) -> list[Line]:
        """Item i's KL divergence to its `own` and the nearest prototypes, or `whole` to all."""
        where, p, prototypes = self.against(state, side, i)
        with np.errstate(divide="ignore"):
            terms = p * np.log2(p / prototypes)
        costs = terms.sum(axis=1)
        nearest = np.lexsort((costs, np.arange(len(costs)) != own))
        lines, cut = [], False
        for j in sorted(nearest[: None if whole else COMPARED].tolist()):
            name, group = cluster_name(side, j), None if side else j
            if np.isinf(costs[j]):
                lacking = self.called(1 - side, int(where[prototypes[j].argmin()]))
                text = f"{name} is infinitely far: it rules out {lacking}"
                lines.append(Line("", text, group=group, strong=j == own))
                continue
            cost = float(costs[j]) if costs[j] > 1e-12 else 0.0
            expression, shortened = checked_sum(p, prototypes[j], terms[j], cost, whole)
            lines.append(worked(name, expression, cost, group=group, strong=j == own))
            cut |= shortened
        return lines + [remark("The last number adds up the other terms.")] * cut

    def loss(self, state: CoClustering) -> Line:
        kept = mutual_information(state.table)
        kept = kept if kept > 1e-14 else 0
        return worked("loss", f"{num(self.joint.information)} − {num(kept)}", state.loss)


def checked_sum(p: Floats, q: Floats, terms: Floats, cost: float, whole: bool) -> tuple[str, bool]:
    """`spelt`, with more digits where its terms cancel."""
    write = partial(spelt, p, q, terms, whole)
    return write(enough_digits(lambda digits: write(digits)[0], cost, 4 if whole else 3))


def spelt(p: Floats, q: Floats, terms: Floats, whole: bool, digits: int) -> tuple[str, bool]:
    """Σ p log2(p / q) with equal terms gathered, and whether some are only given as a sum."""
    read = [int(np.abs(terms).round(12).argmax())] if len(p) > 12 and not whole else slice(None)
    alike: dict[str, list[float]] = {}
    for a, b, term in zip(p[read].tolist(), q[read].tolist(), terms[read].tolist(), strict=True):
        text = f"{num(a, digits)} × log2({num(a, digits)}/{num(b, digits)})"
        alike.setdefault(text, []).append(term)
    texts = (
        list(alike) if whole else [max(alike, key=lambda text: round(abs(sum(alike[text])), 12))]
    )
    shown = [f"{len(alike[text])} × " * (len(alike[text]) > 1) + text for text in texts]
    rest = round(float(terms.sum()) - sum(sum(alike[text]) for text in texts), 12)
    return " + ".join(shown + [operand(num(rest, digits + 1))] * bool(rest)), rest != 0


MOVES = ("rows", "columns")


def explain(lesson: "Coclustering", i: int) -> Iterator[Working]:
    n = len(lesson.counted.ids[0])
    side, i = (0, i) if i < n else (1, i - n)
    for step, final in zip(lesson.recording.steps, lesson.finals, strict=True):
        state, own = step.state, int(step.state.labels[side][i])
        deciding = step.label == MOVES[side]
        lines = lesson.counted.divergences(before_move(state) if deciding else state, side, i, own)
        when = "before the move" if deciding else "as it now stands"
        yield Working(
            lesson.counted.called(side, i),
            [remark(f"KL in bits to each prototype {when}:"), *lines],
            lesson.blocks.outlined(state, final, side, i),
        )
